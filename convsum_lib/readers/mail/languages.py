"""The words that mail clients write around people's text, in the clients' languages."""

import unicodedata


def _phrases(text: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in text.split(",")]


def _any_of(text: str) -> str:
    """A pattern for phrases between commas, longest first."""
    return "|".join(sorted(_phrases(text), key=len, reverse=True))


_LABELS = {
    "from": """from, von, de, da, van, fra, från, frá, od, lähettäjä, feladó, de la, kimden, gönderen, от,
        от кого, отправитель, від, από, מאת, من, از, 发件人, 寄件者, 寄件人, 差出人, 送信者, 보낸 사람,
        보낸사람, dari, từ, จาก, प्रेषक, expéditeur, remitente, mittente, nadawca, afzender, absender,
        expeditorul, від кого, 送信元, nuo, saatja, šalje, pošiljatelj""",
    "sent": """sent, date sent, gesendet, envoyé, envoyé le, enviado, enviado el, enviada, enviada em,
        enviados, enviado em, enviadas, inviato, verzonden, verstuurd, sendt, skickat, wysłano, wysłane,
        odesláno, odoslané, lähetetty, elküldve, küldve, trimis, gönderildi, gönderilme, отправлено,
        надіслано, στάλθηκε, נשלח, تاريخ الإرسال, تم الإرسال, 发送时间, 发送日期, 已发送,
        寄件日期, 傳送時間,
        送信日時, 보낸 날짜, 보낸날짜, dikirim, terkirim, đã gửi, ส่ง, भेजा गया, išsiųsta, saadetud,
        poslano, enviat, gönderilen, відправлено""",
    "date": """date, datum, fecha, data, dato, dátum, päivämäärä, päiväys, dată, tarih, дата, ημερομηνία,
        תאריך, التاريخ, 日期, 时间, 日時, 日付, 날짜, tanggal, ngày, วันที่, दिनांक""",
    "to": """to, an, à, a, pour, para, aan, til, till, do, komu, vastaanottaja, címzett, către, kime, кому,
        προς, אל, إلى, 收件人, 收件者, 宛先, 받는 사람, 받는사람, kepada, đến, ถึง, प्रति, destinataire,
        adresat, kam, adressaat, prima, za, per a, pre, bis, destinatarul, 送信先""",
    "cc": """cc, kopie, kopie (cc), copie, copie à, copia, cópia, kopi, kopia, kopio, dw, másolatot kap,
        bilgi, копия, копія, κοιν., עותק, نسخة, 抄送, 副本, 참조, másolat, kópia""",
    "subject": """subject, subj, betreff, objet, sujet, asunto, assunto, oggetto, onderwerp, emne, ämne,
        temat, předmět, predmet, aihe, tárgy, subiect, konu, тема, θέμα, נושא, الموضوع, 主题, 主旨, 主題,
        件名, 제목, subjek, perihal, chủ đề, เรื่อง, विषय, tema, teema, zadeva, assumpte,
        subiectul, naslov""",
    "sender": "sender",
    "other": """bcc, bcc to, copies to, send reply to, precedence, mail-followup-to,
        reply-to, reply to, sent by, importance, priority, sensitivity, attachments,
        attachment, organization, newsgroups, message-id, in-reply-to, references, mime-version,
        content-type, received, content-transfer-encoding, user-agent, return-path, wichtigkeit,
        priorität, antwort an, anlagen, répondre à, pièces jointes, importancia, responder a, prioridade,
        priorità, rispondi a, urgentie, antwoord aan, важность, 重要性, 重要度, odgovori na, odpověď na,
        svar til, vastaus, válaszcím, odpowiedź-do, răspuns către, ответ-кому, odpovedať-pre, svara till,
        yanıt adresi, кому відповісти""",
}
FIELDS = {label: field for field, labels in _LABELS.items() for label in _phrases(labels)}
"""What each label in a quoted header block stands for."""

ASCII_FIELDS = {
    unicodedata.normalize(form, label).encode("ascii", "ignore").decode(): field
    for label, field in FIELDS.items()
    for form in ("NFC", "NFD")
    if max(label) < "\u0250"  # Latin letters
}
"""The labels as archives that keep only ASCII leave them, less the "?" that they put for other letters."""

_FOLDERS = {
    "draft": """drafts, draft, outbox, unsent messages, entwürfe, entwurf, postausgang, brouillons, brouillon,
        boîte d'envoi, borradores, borrador, bandeja de salida, rascunhos, rascunho, bozze, bozza, concepten,
        utkast, kladder, kladde, luonnokset, wersje robocze, kopie robocze, szkice, koncepty, piszkozatok,
        ciorne, schițe, taslaklar, черновики, чернетки, πρόχειρα, טיוטות, المسودات, 草稿, 草稿箱, 下書き,
        임시보관함, 임시 보관함""",
    "deleted": """trash, bin, deleted, deleted items, deleted messages, recoverable items, papierkorb,
        gelöschte elemente, gelöschte objekte, gelöscht, corbeille, éléments supprimés, papelera,
        elementos eliminados, lixeira, lixo, itens excluídos, itens eliminados, cestino, posta eliminata,
        prullenbak, prullenmand, verwijderde items, papperskorg, papperskorgen, borttaget, borttagna objekt,
        papirkurv, slettet post, slettede elementer, roskakori, poistetut, kosz, elementy usunięte, koš, kôš,
        odstraněná pošta, kuka, törölt elemek, coș de gunoi, elemente șterse, çöp kutusu, silinmiş öğeler,
        корзина, удаленные, удалённые, кошик, видалені, κάδος απορριμμάτων, διαγραμμένα, אשפה, المهملات,
        已删除, 已删除邮件, 垃圾桶, 废纸篓, 刪除的郵件, ゴミ箱, ごみ箱, 削除済みアイテム, 휴지통,
        지운 편지함""",
    "spam": """spam, junk, junk email, junk e-mail, junk mail, bulk mail, junk-e-mail, spamverdacht,
        courrier indésirable, indésirables, pourriel, correo no deseado, no deseado, lixo eletrônico,
        e-mail de lixo, posta indesiderata, indesiderata, ongewenste e-mail, ongewenst, skräppost,
        uønsket mail, uønsket post, søppelpost, roskaposti, wiadomości-śmieci, niechciane, nevyžádaná pošta,
        levélszemét, e-mail nedorit, gereksiz e-posta, istenmeyen, спам, нежелательная почта, небажана пошта,
        ανεπιθύμητα, ספאם, דואר זבל, 垃圾邮件, 垃圾郵件, 迷惑メール, 스팸함, 스팸, 정크 메일""",
}
FOLDERS = {name: kind for kind, names in _FOLDERS.items() for name in _phrases(names)}
"""The folders and labels that hold what was not sent or not wanted."""

WROTE = _any_of(
    r"""wrote, writes, said, has written, schrieb, schreibt, folgendes geschrieben, geschrieben, a écrit,
    écrit, escribió, escreveu, ha scritto, va escriure, ha escrit, schreef, het volgende geschreven,
    geschreven, skrev, skriver, skrifaði, kirjoitti, napisał, napisała, napisał\(a\), napisał\(-a\), pisze,
    napsal, napsala, napsal\(a\), napísal\(a\), ezt írta, írta, a scris, şunu yazdı, yazdı, написал,
    написала, написал\(а\), пишет, пише, написав, написа, έγραψε, כתב, כתב/ה, كتب, menulis, đã viết,
    เขียนว่า, ने लिखा, je napisao, je napisala, je napisao/la, je napisal, rašė, kirjutas, rakstīja,
    napísal, napísala, a \?crit\??, escribi\?, napisa\?(?:\(a\))?"""
)
WROTE_UNSPACED = "写道|寫道|のメッセージ|のメール|さんは書きました|は書きました|が書きました|님이 작성|작성"

BANNERS = _any_of(
    """original message, original appointment, original e-?mail, original mail, reply message,
    replied message, this is a forwarded message, original message text,
    forwarded message, begin forwarded message, start of forwarded message, message forwarded,
    ursprüngliche nachricht, original-?nachricht, weitergeleitete nachricht,
    anfang der weitergeleiteten nachricht, message d['’]origine, message original, message initial,
    mail original, message transféré, début du message (?:transféré|réexpédié), mensaje original,
    mensaje reenviado, inicio del mensaje reenviado, mensagem original, mensagem encaminhada,
    início da mensagem (?:reencaminhada|encaminhada), messaggio originale, messaggio inoltrato,
    inizio messaggio inoltrato, oorspronkelijk bericht, origineel bericht, doorgestuurd bericht,
    begin doorgestuurd bericht, ursprungligt meddelande, originalmeddelande,
    vidarebefordrat (?:meddelande|mejl), oprindelig meddelelse, videresendt (?:meddelelse|melding|besked),
    opprinnelig melding, alkuperäinen viesti, välitetty viesti, oryginalna wiadomość, wiadomość oryginalna,
    wiadomość przekazana, původní (?:zpráva|e-mail), přeposlaná zpráva, eredeti üzenet, özgün ileti,
    исходное сообщение, пересылаемое сообщение, пересланное сообщение, начало переадресованного сообщения,
    αρχικό μήνυμα, הודעה מקורית, الرسالة الأصلية, 原始邮件, 邮件原件, 原始郵件, 转发的邮件, 转发邮件,
    轉寄的郵件, 元のメッセージ, 転送メッセージ, 転送されたメッセージ, 원본 메시지, 원본 메일,
    전달된 메시지, začátek přeposílané zprávy, start på videresendt besked, välitetty viesti alkaa,
    započni proslijeđenu poruku, továbbított levél kezdete, początek przekazywanej wiadomości,
    începe mesajul redirecționat, začiatok preposlanej správy, ileti başlangıcı,
    початок листа. що пересилається"""
)

FORWARDED = _any_of(
    """forwarded, weitergeleitet, transféré, transmis, réexpédié, reenviad, encaminhad, inoltrat,
    doorgestuurd, vidarebefordra, videresend, välitetty, przekazan, přeposlan, preposlan, továbbított,
    redirecționat, пересылаем, переслан, перенаправлен, 转发, 轉寄, 転送, 전달"""
)
"""A word that makes a banner of any short line between dashes."""

ON_BEHALF_OF = _any_of(
    """on behalf of, im auftrag von, de la part de, pour le compte de, en nombre de, em nome de, per conto di,
    namens, vegne a[fv], w imieniu, za uživatele, от имени, εκ μέρους, 代表, 代理"""
)

END_BANNERS = _any_of(
    """ende der weitergeleiteten nachricht, fin du message transféré, fin del mensaje reenviado,
    fine del messaggio inoltrato, einde doorgestuurd bericht, конец пересылаемого сообщения"""
)

REPLY_PREFIXES = _any_of(
    """re, fw, fwd, aw, wg, sv, vs, vb, vl, tr, rv, res, enc, r, i, rif, antw, antwort, doorst, odp, pd,
    ynt, ilt, videresend, redir\\., vá, отв, ответ, απ, σχετ, השב, رد,
    回复, 答复, 回覆, 转发, 轉寄, 返信, 転送, 회신, 답장,
    전달"""
)

FORWARD_PREFIXES = _any_of(
    "fw, fwd, wg, vs, vb, vl, tr, rv, enc, i, doorst, pd, ilt, videresend, redir\\., 转发, 轉寄, 転送, 전달"
)

MONTHS = [
    "jan|jän|ene|gen|sty|led|tammi|oca|ian|янв|січ|ιαν",
    "feb|fév|fev|lut|únor|helmi|şub|фев|лют|φεβ",
    "mar(?!ras)|mär|mrz|mrt|maart|břez|maalis|márc|мар|бер|μαρ",
    "apr|ápr|avr|abr|kwi|dub|huhti|nis|апр|кві|απρ",
    "may|mai|mag|mei|maj|máj|květ|touko|ма[йя]|тра|μα[ΐι]",
    "jun|jún|juin|giu|cze|června|kesä|haz|iun|июн|чер|ιουν",
    "jul|júl|juil|lug|lip|července|heinä|tem|iul|июл|лип|ιουλ",
    "aug|aoû|ago|sie|srp|elok|ağu|авг|сер|αυγ",
    "sep|set|wrz|zář|syys|szept|eyl|сен|вер|σεπ",
    "oct|okt|ott|out|paź|říj|loka|eki|окт|жов|οκτ",
    "nov|lis|marras|kas|ноя|лис|νοε",
    "dec|déc|dez|dic|des|gru|pros|joulu|ara|дек|гру|δεκ",
]
"""How the name of each month begins."""

CLOSINGS = _any_of(
    """(?:with )?(?:best |kind |kindest |warm |warmest |many |very best )?(?:regards|wishes), best,
    all the best, all best, cheers, rgds, br, thx, ciao, warmly, cordially, respectfully, take care,
    talk soon, love, (?:many )?thanks(?: again| a lot| so much| in advance)?,
    thank you(?: very much| again)?, thanks (?:and|&) (?:best |kind )?regards, sincerely(?: yours)?,
    yours(?: sincerely| truly| faithfully)?,
    (?:mit )?(?:freundliche|beste|viele|liebe|herzliche|schöne)n? gr(?:ü|ue)(?:ß|ss)en?, gru(?:ß|ss),
    grü(?:ß|ss)e, mfg, lg, vg, danke, vielen dank, (?:bien |très )?cordialement, bien à (?:vous|toi),
    merci, amicalement, bonne journée, (?:un )?saludos?(?: cordiales)?, atentamente, un abrazo,
    (?:muchas )?gracias, atenciosamente, abraços?, (?:com os melhores )?cumprimentos, obrigad[oa],
    (?:cordiali |distinti )?saluti, grazie, (?:met )?vriendelijke groet(?:en)?, groet(?:en|jes)?, mvg,
    (?:med )?v[äe]nn?liga? h[äi]ls\\w+, mvh, hälsningar, hilsen, (?:ystävällisin )?terveisin, pozdrawiam,
    z poważaniem, s pozdravem, üdvözlettel, saygılarımla, с уважением, спасибо, з повагою, με εκτίμηση,
    בברכה, مع التحية, 谢谢, 祝好, 此致, 敬具, (?:どうぞ)?(?:よろしく|宜しく)お願い(?:いた|致)?します,
    감사합니다"""
)

SENT_FROM = _any_of(
    """sent (?:from|via|with|using), get outlook for, (?:gesendet|versendet) (?:von|mit|über), von meinem,
    diese nachricht wurde von meinem, outlook für, envoyé (?:de|depuis|à partir de|avec),
    (?:obtenir|télécharger|téléchargez) outlook pour, enviado (?:desde|do|de|a partir do),
    obtener outlook para, obter o outlook para, inviato (?:da|dal), scarica outlook per,
    (?:verstuurd|verzonden) (?:vanaf|vanuit|met), skickat från, sendt fra, lähetetty, wysłane z,
    odesláno z, отправлено (?:с|из), 发自我的, 从我的, 從我的, 获取"""
)

LEGAL_PHRASES = [
    r"(?:not|than) (?:the|an|its) (?:intended|named|designated|addressee)"
    r"|intended (?:only|solely|exclusively)"
    r"|(?:only|solely|exclusively) for the (?:use|intended|named|addressee)|sole use of"
    r"|to whom (?:it is|they are) addressed|confidentiality (?:notice|note|statement)"
    r"|may (?:also )?(?:be|contain) [\w /]{0,30}privileged|(?:richtige|vorgesehene)\w* (?:adressat|empfänger)"
    r"|(?:pas le|seuls?|ses) destinataire|(?:no es el|não é o|non siete il|su|seu) destinat[aá]ri"
    r"|geadresseerde|адресат|指定的?收件人",
    r"(?:if|should) you [^.]{0,99}(?:in error|by mistake)|irrtümlich erhalten|si vous [^.]{0,99}par erreur"
    r"|recibido [^.]{0,60}por error|receb\w+ [^.]{0,60}por engano|ricevuto [^.]{0,60}per errore|abusievelijk"
    r"|получили [^.]{0,60}по ошибке|误收|错误地?收到|誤って",
    r"prohibited|unauthori[sz]ed|unlawful|forbidden|nicht gestattet|untersagt|unbefugt|interdite?\b"
    r"|non autoris|prohibid|proibid|vietat|verboden|запрещ|禁止|严禁",
    r"accepts? no (?:liability|responsibility)|(?:not|cannot) (?:accept|be held) (?:any )?(?:liab|respons)"
    r"|do not necessarily (?:represent|reflect)|solely those of|cannot be guaranteed|keine haftung"
    r"|décline toute",
]
"""The formulas of disclaimers, by kind. They are rare elsewhere."""

LEGAL_WORDS = [
    r"(?:this|the) (?:e-?mail|message|communication|transmission|electronic)|diese (?:e-?mail|nachricht)"
    r"|ce (?:message|courriel|mail)|este (?:mensaje|correo|e-?mail)|esta mensagem"
    r"|quest[oa] (?:messaggio|e-?mail)"
    r"|dit (?:bericht|e-?mail)|deze e-?mail|сообщение|本邮件|(?:この|本)メール",
    r"confiden[tcz]|vertraulich|riservat|vertrouwelijk|конфиденциальн|保密|機密",
    r"privileg|proprietary|legally|rechtlich geschützt",
    r"(?:notify|contact|inform|advise) (?:the sender|us\b)|absender|expéditeur|remitente|remetente|mittente"
    r"|afzender|отправител|发件人|送信者",
    r"delet(?:e|ing)|destroy|vernichten|löschen|détrui|supprim|elimin|destru|apag|cancell?ar|verwijder"
    r"|удали|删除|削除",
    r"disseminat|disclos|distribut|copying|weitergabe|diffusion|divulga|diffusione|verspreid",
    r"attachments?\b|files transmitted|anhänge|pièces jointes|adjuntos|anexos|allegati|bijlagen",
    r"addressee|intended recipient|virus",
]
"""What else disclaimers speak of, by kind."""
