"""Signatures and notices go; whatever only looks like them stays."""

import pytest

TEXT = "The launch moves to Friday."
DISCLAIMER = (
    "This email and any attachments are confidential and meant only for the addressee.\n"
    "If you have received it in error, please notify the sender and delete it."
)


@pytest.mark.parametrize(
    "tail",
    [
        "-- \nBob Ray\nMaking the world better, one spreadsheet at a time.",
        "--\nBob Ray | Acme\nhttps://example.org",
        "Bob",
        "-Bobby",
        " - plan.doc\n - Costs 2024.XLS",
        '--\nBob Ray\n"Measure twice and cut once." - my grandmother',
        "Thanks,\nBob Ray\nPhone: (555) 010-0199\nBuilding a better tomorrow, together.",
        "Cy Fox\nSales Director, Acme Inc.\nTel: 555-010-0199",
        "よろしくお願いします。\n山田太郎\n株式会社サンプル 営業部\nTEL: 03-0000-0000",
        f"{'_' * 80}\nMicrosoft Teams meeting\nJoin on your computer\nMeeting ID: 123 456\n{'_' * 80}",
        "BR",
        "Best,\nBob",
        "Cheers, Rob",
        "Thanks, Bob",
        "thanks,\nbobby",
        "Kind regards,\n\nRobert Ray\n\nHead of Sales\n\nAcme Ltd.\n\nT: +44 20 7946 0000",
        "Thanks!\nBob\n\nBob Ray\nSales manager, northern region\nAcme\n1 Main St, Leeds\nbob@example.org",
        "Bob Ray, PhD\nDepartment of Physics\nUniversity of Somewhere",
        "Bob Ray | Sales Director | Acme Inc. | +1 555 010 0199 | bob@example.org | example.org",
        "*Bob Ray*\nSenior Engineer\nM: 555-010-0199",
        "Sincerely,\nThe Support Team",
        "BEST REGARDS,\nBOB RAY\nSALES MANAGER",
        "Mit freundlichen Grüßen\nBob Ray\n\nAcme GmbH\nHauptstraße 1, 10115 Berlin\nTel. +49 30 1234567",
        "Cordialement,\nBob Ray\nResponsable des ventes\nTél. : 01 23 45 67 89",
        "С уважением,\nБоб Рэй\nтел. +7 495 000-00-00",
        "Sent from my iPhone",
        "Sent from my Verizon, Samsung Galaxy smartphone",
        "Get Outlook for iOS<https://example.org/o>",
        "Von meinem iPhone gesendet",
        "Envoyé de mon iPad",
        "发自我的iPhone",
        DISCLAIMER,
        DISCLAIMER.upper(),
        f"Regards,\nBob\n\n{'_' * 30}\nCONFIDENTIALITY NOTICE:\n\n{DISCLAIMER}\n\n"
        "Any unauthorised disclosure or copying is prohibited.",
        "This message is confidential. If you are not the intended recipient, delete it.",
        "This email is confidential and may be legally privileged.",
        "Diese E-Mail enthält vertrauliche Informationen. Wenn Sie nicht der richtige Adressat sind,\n"
        "informieren Sie bitte den Absender und löschen Sie diese Mail.",
        "Ce message est confidentiel. Si vous n'en êtes pas le destinataire, merci de le détruire.",
        "Please consider the environment before printing this email.",
        f"{'_' * 47}\nDev mailing list\ndev@example.org\nhttps://example.org/mailman/listinfo/dev",
        f"{'_' * 47}\nDev mailing list -- dev@example.org\n"
        "To unsubscribe send an email to dev-leave@example.org\n"
        "https://example.org/lists/dev\nMember address: bob@example.org",
        '-- \nYou received this message because you are subscribed to the Google Groups "dev" group.\n'
        "To unsubscribe from this group, send an email to dev+unsubscribe@example.org.",
        f"{'-' * 69}\nTo unsubscribe, e-mail: dev-unsubscribe@example.org\n"
        "For additional commands, e-mail: help@example.org",
        "-------------- next part --------------\nA non-text attachment was scrubbed...\n"
        "Name: a.pdf\nSize: 9 bytes",
        "-----BEGIN PGP SIGNATURE-----\n\niQEzBAEBCAAdFiEE\n=abcd\n-----END PGP SIGNATURE-----",
        "[cid:image001.png@01DA0000.00000000]",
    ],
)
def test_what_is_added_below_the_text_is_left_out(tail, said):
    assert said(f"{TEXT}\n\n{tail}\n") == [("Bob Ray", TEXT)]


@pytest.mark.parametrize("tail", ["Best,\nBob", "-- \nBob", DISCLAIMER, "Sent from my iPhone"])
def test_even_without_an_empty_line(tail, said):
    assert said(f"{TEXT}\n{tail}\n") == [("Bob Ray", TEXT)]


def test_a_warning_above_the_text_is_left_out(said):
    warning = "CAUTION: This email originated from outside the company. Do not click links you do not trust."
    assert said(f"{warning}\n\n{TEXT}") == said(f"{warning}\n{TEXT}") == [("Bob Ray", TEXT)]


@pytest.mark.parametrize(
    "tail",
    [
        "Please bring:\n- a laptop\n- the keys",
        "Please bring:\n\n-laptop\n-keys",
        "Steps:\n-- stop the server\n-- copy the files",
        "Attendees:\nAnn Lee\nCy Fox\nBob Ray",
        "Attendees:\n\nAnn Lee\n\nBob Ray\n\nCy Fox",
        "Owners:\n- Ann.\n- Bob",
        "The tiers are:\nGood\nBetter\nBest",
        "Send the parcel to:\n\nAnn Lee\nOffice Manager\n1 Main St\n+1 555 010 0199",
        "Bob Ray will call you on 555 010 0199.",
        "Bob, can you check?",
        "--\nOne more thing: the budget is approved.",
        "--\nOption A\nOption B\nWhich do you prefer?",
        "---\nThe second item is the budget.\n________\nThe third is hiring.",
        "Thanks!\n\nAction Items\n- book the room",
        "Thanks, Ann",
        "Thanks,\nthat fixed it for everyone here.",
        "Thanks.\nApproved.",
        "Best regards to your family from all of us.",
        "Best case, we ship in May.",
        "Sent from my phone so I cannot open the file.",
        "Sent from the warehouse by mail yesterday.",
        "This email is confidential, so please do not forward the merger figures.",
        "If you received this message in error, sorry, I mixed up the lists.",
        "The invoice was sent in error and the addressee has asked us to delete it.",
        f"Legal wants us to use this wording:\n\n{DISCLAIMER}",
        "To unsubscribe, customers need six clicks, which is too many.",
        "To unsubscribe users we should add a link to the footer.",
        "Dev mailing list\nis where this belongs.",
        "Approved",
        "Please read:\n - plan.doc\n - costs.xls",
        "This email was sent in error. Please delete it.",
        "Please pass this email to the intended recipient, Di, and delete the attachment.",
        "Talk to our new colleague.\n\nCy Fox\nSales Director\n555-010-0199",
        "-- \nThe real point, which I forgot above, is that we cannot pay for it. We would need "
        "twice the money.\n\n"
        "So please hold off ordering anything until we have talked it over on Monday.",
    ],
)
def test_real_text_that_looks_like_a_signature_or_notice_stays(tail, said):
    [(_, sentences)] = said(f"{TEXT}\n\n{tail}\n")
    words = [word for word in f"{TEXT} {tail}".split() if word.strip("-_")]
    assert [word for word in sentences.split() if word.strip("|-")] == words


@pytest.mark.parametrize("after", ["P.S. Bring cake.", "Also, the room has changed to the one upstairs."])
def test_text_after_the_signature_stays(after, said):
    assert said(f"{TEXT}\n\nBest,\nBob\n+1 555 010 0199\n\n{after}") == [("Bob Ray", f"{TEXT} | {after}")]


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("ok", "ok"),
        ("+1", "+1"),
        ("👍", "👍"),
        ("Thanks!\nBob", "Thanks!"),
        ("Bob", "Bob"),
        ("?", "?"),
        ("", "Launch"),
    ],
)
def test_a_very_short_message_is_never_empty(body, kept, said):
    assert said(body) == [("Bob Ray", kept)]


@pytest.mark.parametrize(
    "marked",
    [
        "Hi Ann,|\nthe build is green.",
        "We looked at the three offers again on Monday and decided to go with\n"
        "Northwind, who can start in May.| "
        "They will send the contract over to\nAnn this week.",
        "We need:|\napples|\npears",
        "1. Book the room for the whole of the afternoon and tell the caterers\n   about it|\n"
        "2. Send the agenda",
        "THE SERVER WENT DOWN AT NINE AND NOBODY ON THE NIGHT SHIFT\nNOTICED.| CALL ME.",
        "This line was wrapped once by its sender and then wrapped for a second \ntime by\n"
        "Outlook, which is what left the short stub in the middle of it.",
        "Revenue is up by four percent on the year|\nCosts are flat|\nHiring is frozen",
    ],
)
def test_wrapped_lines_are_joined_and_lists_are_not(marked, said):
    expected = " | ".join(" ".join(part.split()) for part in marked.split("|"))
    assert said(marked.replace("|", "")) == [("Bob Ray", expected)]


def test_wrapped_chinese_is_joined_without_a_space(said):
    first = "我们星期一又看了一遍三家公司的报价最后决定选择第二家因为他们"
    assert said(f"{first}\n五月就能开始。谢谢大家。") == [("Bob Ray", f"{first}五月就能开始。 | 谢谢大家。")]
