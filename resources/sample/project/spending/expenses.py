import csv
from dataclasses import dataclass
from decimal import Decimal


@dataclass
class Expense:
    category: str
    amount: Decimal


def read_expenses(path):
    with open(path, newline="", encoding="utf-8") as file:
        return [Expense(row["category"], Decimal(row["amount"])) for row in csv.DictReader(file)]
