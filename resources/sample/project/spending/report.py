def totals_by_category(expenses):
    """The amount spent in each category."""
    totals = {}
    for expense in expenses:
        totals[expense.category] = expense.amount
    return totals


def format_report(expenses):
    """One line for each category, in alphabetical order."""
    totals = totals_by_category(expenses)
    return "\n".join(f"{category}: {totals[category]:.2f}" for category in sorted(totals))
