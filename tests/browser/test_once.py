import pytest

from advisor.models import Decision

pytestmark = pytest.mark.without_charts


@pytest.mark.parametrize("scripts", [True, False])
def test_a_double_click_does_it_once_and_a_click_after_back_does_it_again(scripts, new_page):
    page = new_page(java_script_enabled=scripts)
    page.goto("/")
    example = page.locator("button[value=leads]")
    example.dblclick()
    page.wait_for_url("**/compare/")
    assert Decision.objects.count() == 1
    page.go_back()
    example.click()
    page.wait_for_url("**/compare/")
    assert Decision.objects.count() == 2
