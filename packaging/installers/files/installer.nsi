; Installs for one user, with no administrator. Untested on Windows.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID ${COMPRESSOR}
Name "Banyan"
OutFile "${OUTPUT}"

!include MUI2.nsh
; The folder is fixed because it is deleted whole, on removal and before an upgrade.
!define FOLDER "$LOCALAPPDATA\Programs\Banyan"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Banyan"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${FOLDER}\banyan-desktop.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows will not delete a library that is loaded, and every Banyan process loads this one.
!macro RemoveFiles
  retry:
  ClearErrors
  Delete "${FOLDER}\python3??.dll"
  IfErrors 0 stopped
  MessageBox MB_RETRYCANCEL "Quit Banyan, and any tool that uses its memory, then try again." /SD IDCANCEL IDRETRY retry
  Abort "Banyan is running."
  stopped:
  RMDir /r "${FOLDER}"
!macroend

Section
  !insertmacro RemoveFiles
  SetOutPath "${FOLDER}"
  File /r "${RUNTIME}\*"
  File "/oname=banyan.ico" "${ICON}"
  WriteUninstaller "${FOLDER}\uninstall.exe"
  ; The shortcut starts in this folder.
  SetOutPath "$PROFILE"
  CreateShortcut "$SMPROGRAMS\Banyan.lnk" "${FOLDER}\banyan-desktop.exe" "" "${FOLDER}\banyan.ico"
  WriteRegStr HKCU "${ENTRY}" DisplayName "Banyan"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "${FOLDER}\banyan.ico"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"${FOLDER}\uninstall.exe"'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveFiles
  Delete "$SMPROGRAMS\Banyan.lnk"
  DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "Banyan"
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
