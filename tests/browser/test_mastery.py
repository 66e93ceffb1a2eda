"""Progress lives in saved notebooks: it survives a restart, and travels with a download."""

from playwright.sync_api import expect

from tests.browser.lab import open_lab


def answer(lab, name, value):
    output = lab.run(lab.cell(f'"{name}"'), f'exercise("{name}").check({value})')
    expect(output).to_contain_text("Correct")


def test_a_second_launch_and_a_new_machine_both_know_how_far_the_student_is(tmp_path):
    with open_lab(tmp_path / "binder") as lab:
        lab.page.locator(".jp-DirListing-item", has_text="01_risk").dblclick()
        expect(lab.notebook.locator("h1")).to_contain_text("1. Why")
        lab.wait_for_kernel()
        lab.run(lab.cell("import minimaxlab"))
        answer(lab, "risks_by_hand", [0.3, 2, 0.64])
        answer(lab, "only_the_prior_shifts", '"b"')
        lab.run(lab.cell('"worst_of_two_clinics"'), 'exercise("worst_of_two_clinics").check(0.22)')
        lab.save()
        with lab.page.expect_download() as download:
            lab.choose("File", "Download")
        download.value.save_as(tmp_path / "01_risk (1).ipynb")

    with open_lab(tmp_path / "binder") as lab:
        expect(lab.notebook.locator("h1")).to_contain_text("1. Why")
        assert "Next: lesson 1, Exercise 2" in lab.log.read_text(encoding="utf-8")
        lab.run(lab.cell("import minimaxlab"))
        tally = lab.run(lab.cell("tally("))
        expect(tally).to_contain_text("passed 2 of 5")
        expect(tally).to_contain_text("two clinics are enough (not right yet)")
        answer(lab, "worst_of_two_clinics", 0.5)
        expect(lab.run(lab.cell("tally("))).to_contain_text("passed 3 of 5")  # before any save

    with open_lab(tmp_path / "elsewhere") as lab:
        with lab.page.expect_file_chooser() as chooser:
            lab.page.get_by_title("Upload Files").first.click()
        chooser.value.set_files(tmp_path / "01_risk (1).ipynb")
        expect(lab.page.locator(".jp-DirListing-item", has_text="01_risk (1)")).to_be_visible()
        lab.page.locator(".jp-DirListing-item", has_text="00_start_here").dblclick()
        lab.notebook.locator("a", has_text="your progress").click()
        expect(lab.notebook.locator("h2", has_text="Your progress")).to_be_in_viewport()
        table = lab.run(lab.cell("progress("))
        expect(table.locator("tr", has_text="1. Why")).to_contain_text("2 of 5")
        table.get_by_role("link", name="Next: lesson 1, Exercise 2").click()
        expect(lab.page.locator(".lm-TabBar-tab.jp-mod-current")).to_contain_text("01_risk (1)")
        assert lab.outside_requests == []
