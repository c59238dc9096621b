import unittest
from decimal import Decimal

from spending.expenses import Expense
from spending.report import format_report, totals_by_category


class ReportTest(unittest.TestCase):
    def test_expenses_in_one_category_are_added_up(self):
        expenses = [Expense("groceries", Decimal("54.20")), Expense("groceries", Decimal("61.35"))]
        self.assertEqual(totals_by_category(expenses), {"groceries": Decimal("115.55")})

    def test_categories_are_listed_alphabetically(self):
        expenses = [Expense("rent", Decimal("950")), Expense("books", Decimal("18.99"))]
        self.assertEqual(format_report(expenses), "books: 18.99\nrent: 950.00")
