import pytest

from advisor.drafts.pasted_rows import read_rows

ROWS = [{"name": "Sort, then file", "minutes": 1.5, "share": 1}, {"name": "Dig", "minutes": 15, "share": 0.2}]


@pytest.mark.parametrize(
    "text",
    [
        "Sort, then file\t1.5\t100%\nDig\t15\t20%",
        "\ufeffStep\tShare of tasks\tMinutes\r\nSort, then file\t1\t1,5\r\n\r\nDig\t0,2\t15\r\nTotal\t\t16,5\r\n",
        "1\tSort, then file\t1.5\t100\n2\tDig\t15\t20",
        "1. Sort, then file, 1.5 min, 100%\n2. Dig, 15 minutes, 20%",
        "Sort, then file (1.5 min, 100%)\nDig (15 minutes; 20% of claims).",
        'Name,Time (min),How often\n"Sort, then file",1.5,1\nDig,15,0.2',
        "Sort, then file;1,5;100 %\nDig;15;20 %",
        "| Step | Minutes | Share |\n|---|--:|--:|\n| Sort, then file | 1.5 | 100% |\n| Dig | 15 | 20% |",
    ],
)
def test_rows_as_people_paste_them(text):
    assert read_rows(text) == ROWS


def test_a_bare_number_in_brackets_is_a_part_of_the_name():
    assert read_rows("Appeal (2)") == [{"name": "Appeal (2)"}]


def test_names_alone_and_ranges():
    assert read_rows("- Read form 1099\n\n• Check it: 2 to 4\nEscalate, 5%") == [
        {"name": "Read form 1099"},
        {"name": "Check it", "minutes": "2 to 4"},
        {"name": "Escalate", "share": 0.05},
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Sort\t1\t120%", "In the row 'Sort', “Tasks that need it” is a share"),
        ("Sort\tsoon", "In the row 'Sort', “Minutes by hand”"),
        ("Step\tTime (hours)\nSort\t2", "'Time \\(hours\\)' is not in minutes"),
        ("\n".join(f"Step {letter}" for letter in "abcdefghijklmnopqrstu"), "'Step u' is row 21"),
        ("Sort\t1\n\t2", "Row 2 has no name"),
        (" \n", "one to a line"),
    ],
)
def test_what_cannot_be_read_names_its_row(text, said):
    with pytest.raises(ValueError, match=said):
        read_rows(text)
