import sys

from .expenses import read_expenses
from .report import format_report

print(format_report(read_expenses(sys.argv[1])))
