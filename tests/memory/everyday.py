"""A small model-written, model-labelled set: notes, each with a question and a task that it bears on."""

NOTES = [
    (
        "Amounts are stored as integer cents, never floats. Convert only at the edge, when formatting.",
        "how do we store money",
        "Write format_row in ledger/rows.py. It turns an invoice line into CSV cells, with the amount in dollars.",
    ),
    (
        "Run the tests with `pytest -q -p no:cacheprovider`; the cache plugin fails on the read-only mount.",
        "how should I run the test suite?",
        "Add tests for the date parser under tests/ and make sure that the whole pytest suite passes.",
    ),
    (
        "Database migrations are append-only: never edit one that has been released.",
        "can I change an old schema migration?",
        "Add a nullable phone column to the customers table, with a migration, and show it in the admin form.",
    ),
    (
        "The payments sandbox allows only 10 requests a second and answers 429 above that.",
        "payment API rate limit",
        "Backfill last year's refunds by calling the payments API for each order in orders.csv.",
    ),
    (
        "I prefer British spelling and short sentences in documentation.",
        "writing style for docs",
        "Write a documentation page that explains how to configure the exporter, with one example.",
    ),
    (
        "All timestamps are kept in UTC; the browser converts them to the local zone.",
        "which timezone do we use?",
        "Fix the report that shows the wrong time for customers in Sydney. See reports/daily.py.",
    ),
    (
        "Deploys go out on Tuesdays through the release pipeline, after staging has been green for a day.",
        "when do we ship to production?",
        "Prepare the 2.4 release: bump the version, update the changelog and list the steps to deploy it.",
    ),
    (
        "Never log email addresses or tokens; pass them through redact() first.",
        "privacy rules for logging",
        "Add logging to the sign-in handler so that we can see why some users fail to authenticate.",
    ),
    (
        "Priya is allergic to peanuts and shellfish.",
        "what can't Priya eat?",
        "Plan a three-course dinner for Saturday, when Priya and Tom visit, and write the shopping list.",
    ),
    (
        "My passport expires in March 2027.",
        "when must I renew my travel documents?",
        "Make a checklist for the trip to Japan in April 2027: visas, passports, insurance and bookings.",
    ),
    (
        "The wifi password at the cottage is on the back of the router in the hall cupboard.",
        "how to get on the internet at the cottage",
        "Write a welcome sheet for guests at the cottage, covering keys, heating, wifi and rubbish days.",
    ),
    (
        "The boiler was serviced in October; the engineer said that the pressure valve needs replacing.",
        "heating maintenance",
        "List the repairs that the house needs before winter, including the boiler and the gutters.",
    ),
    (
        "Mum's birthday is on 14 June. She loves peonies.",
        "what flowers does my mother like?",
        "Suggest five birthday presents for my mum, each under fifty pounds.",
    ),
    (
        "Our dog Biscuit takes one thyroid tablet every morning with food.",
        "pet medication",
        "Write instructions for the sitter who will look after our dog while we are away next week.",
    ),
    (
        "The bike lock code is the year that the house was built.",
        "bicycle padlock combination",
        "Tell Sam how to borrow my bike from the shed and unlock it.",
    ),
    (
        "Thumbnails are made by a background worker; never resize images inside a request.",
        "where do pictures get scaled down?",
        "Let users upload an avatar image, and show a small version of it beside their comments.",
    ),
]

UNRELATED = [
    "What caused the fall of the Byzantine Empire?",
    "quantum chromodynamics",
    "How are neutron stars formed?",
    "Sanskrit verb conjugation",
    "offside rule",
    "Who discovered penicillin?",
    "eigenvalues of a symmetric matrix",
    "How deep is the Mariana Trench?",
    "zxqv wibble",
    "best chess opening for black",
    "What is my favourite colour?",
    "Where did I park the car?",
    "guitar chords",
    "How do I knit a scarf?",
    "What did the dentist say?",
    "mortgage interest",
    "Implement Dijkstra's algorithm in graph/paths.py and return the shortest route between two nodes.",
    "Rename the class Widget to Component everywhere, and update the imports.",
    "Make the sidebar collapse on narrow screens, and give the buttons a visible focus ring.",
    "Summarise the three papers on coral bleaching in this folder, in one page.",
    "Write a function that reverses a string in util.py.",
    "Create hello.txt containing the word hello.",
    "Fix the off-by-one error in the pagination of search results.",
    "Translate the poem in verse.txt into French and keep its rhyme scheme.",
]
