"""The page works on small screens, and by keyboard."""

import re

from playwright.sync_api import expect

FOCUS = """() => { let element = document.activeElement
    while (element.shadowRoot?.activeElement) element = element.shadowRoot.activeElement
    const { outlineStyle, outlineWidth } = getComputedStyle(element)
    return [element.ariaLabel, outlineStyle != "none" && parseFloat(outlineWidth) > 0] }"""
IS_ON_TOP = """element => { const { x, y, width, height } = element.getBoundingClientRect()
    return [0.1, 0.9].every(share =>
        element.contains(element.getRootNode().elementFromPoint(x + share * width, y + height / 2))) }"""


def test_no_control_covers_another_on_a_small_screen(app):
    page = app.open("?network=lfr&nodes=250&population=10").page
    for width, height in ((768, 1024), (1024, 768), (1240, 700), (1280, 600)):
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [width, height]
        for control in page.locator("header :is(button, select, input):visible, [role=tab]").all():
            assert control.evaluate(IS_ON_TOP), (width, control.inner_text())


def test_the_heatmap_and_the_plots_are_reached_by_keyboard(app):
    page = app.open("?network=karate").page
    page.get_by_role("tab", name="Lessons").focus()
    reached = {}
    for _ in range(80):
        page.keyboard.press("Tab")
        name, is_outlined = page.evaluate(FOCUS)
        assert is_outlined or name is None, name
        reached[name] = is_outlined
        if name == "Compared partition":
            break
    assert {"Random partitions", "Pareto front", "Selected partition", "Compared partition"} <= reached.keys()
    span = (
        "(({start, end}) => end - start)(Bokeh.documents[0].get_model_by_name('Compared partition').x_range)"
    )
    before = page.evaluate(span)
    page.keyboard.press("+")
    assert page.evaluate(span) < before

    page.locator(".heatmap [tabindex='0']").focus()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowLeft")
    explanation = page.locator(".heatmap :focus").evaluate(
        "cell => getComputedStyle(cell, '::after').content"
    )
    assert "Flake ODF and Community score" in explanation
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("pair=flake_odf,community_score"))
