"""Everyday queries, each with its answer. They check an export, and find the range of a model's cosines."""

PROBES = (
    ("when is my dentist appointment", "The check-up at the dental clinic is on Tuesday at half past nine."),
    ("how do we store money", "Amounts are kept as integer cents and converted only for display."),
    ("bread recipe", "Mix flour, water, salt and starter, let the dough rise overnight, then bake it hot."),
    ("Why did the deployment fail?", "The release broke because the server ran out of disk space."),
    ("holiday plans", "We booked a cabin by the lake for the second week of August."),
    ("Which instrument does she play?", "I have been practising the cello every evening since I was ten."),
    ("car repair", "The garage replaced the brake pads and changed the oil."),
    ("What did the landlord say about rent?", "He wrote that the monthly payment for the flat goes up in spring."),
    ("marathon training", "Ran eighteen miles on Sunday, and my knees held up well."),
    ("What should I feed the cat?", "The vet recommends wet food twice a day for our kitten."),
    ("tax deadline", "The annual return must be filed with the revenue office by the end of January."),
    ("How do volcanoes form?", "Magma rises through the crust where tectonic plates meet, and erupts as lava."),
    ("tomato plants", "The seedlings in the greenhouse need staking and daily watering."),
    ("Who won the election?", "The opposition candidate took the most votes and becomes mayor."),
    ("reset password", "Choose “forgot login” and follow the link in the email to set new credentials."),
    ("a novel worth reading", "Just finished a wonderful book about three sisters; could not put it down."),
)
