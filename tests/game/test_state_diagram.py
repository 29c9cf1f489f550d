from scripts import state_diagram


def test_the_diagram_in_the_docs_is_current():
    assert state_diagram.PAGE.read_text("utf-8") == state_diagram.page()
