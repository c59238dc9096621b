from banyan_desktop.entry import main

if __name__ == "__main__":
    main()
