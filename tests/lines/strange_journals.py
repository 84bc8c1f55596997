"""Invented journals that share no wording, design or typesetter with those that the bundled model learned from."""

import random
import re
from typing import NamedTuple

from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, HRFlowable, PageTemplate, Paragraph

NAMES = ["Oda Brill", "Teo Varnay", "Ines Corda", "Hugo Lantry", "Mira Dastel", "Remo Falk", "Nadia Orsolo"]
TOWNS = ["Velmar", "Astrela", "Dornau", "Kesby", "Lurin", "Montabel", "Ravona"]


class Journal(NamedTuple):
    columns: int
    head: str
    heading: str
    notices: list[str]
    """Paragraphs, parted by `|`. One that opens with `^` is centred and with `~` set right. `*` is some prose."""
    prose: str
    ruled: bool = False


JOURNALS = {
    "English": Journal(
        2,
        "{page}      THE ISLANDS OFFICIAL JOURNAL      4th May, 2032",
        "",
        [
            "Public Notice No. {serial}|^THE HARBOURS ORDINANCE|^CLOSING OF A BERTH|*|Made this 2nd May, 2032.|"
            "~{NAME},|~<i>Harbour Master, {town}.</i>",
            "Public Notice No. {serial}|^THE SOCIETIES ORDINANCE|^(<i>Chapter {n}</i>)|^STRIKING OFF|*|^FIRST LIST|"
            "{town} Rowing Club|{town} Friends of the Library|*|~{NAME},|~<i>Keeper of the Roll.</i>",
        ],
        "ALL PERSONS who keep a boat at {town} must move it before the spring tides. The fee of {n} crowns is "
        "waived for widows and pensioners. {name} will hear complaints in the old customs shed on market days. "
        "Nothing in this notice binds the lifeboat or the ferry to {town}",
        ruled=True,
    ),
    "Spanish": Journal(
        1,
        "DIARIO DE SOCIEDADES      Jueves 6 de mayo de 2032      Pág. {page}",
        "{TOWN}",
        ["<b>{serial} - CONSERVAS {TOWN} SL.</b>|* Hoja {n}, asiento {n}.", "<b>{serial} - {NAME} E HIJOS SA.</b>|*"],
        "<b>Traslado.</b> La sede pasa a la calle del Faro {n}, en {town}. <b>Poderes.</b> Se otorgan a {NAME} y a "
        "{NAME}. <b>Quiebra.</b> El juez de {town} suspende los pagos y nombra síndico a {NAME}. <b>Cuentas.</b> "
        "Quedan depositadas las de 2031",
    ),
    "French": Journal(
        2,
        "6 mai 2032      BULLETIN DES ACTES DU TERRITOIRE      {page}",
        "PRÉFECTURE DE {TOWN}",
        [
            "<b>Arrêté n° 2032-{n} du 3 mai 2032 fixant les tarifs du bac de {town}</b>|Le préfet,|*|^Arrête :|"
            "Article 1er. - *|Article 2. - *|Fait à {town}, le 3 mai 2032.|~{name}",
            "<b>Avis relatif à la pêche dans l'étang de {town}</b>|*|~Le sous-préfet,|~{name}",
        ],
        "Le passage est gratuit pour les écoliers de {town} et pour leurs maîtres. Toute réclamation est portée devant "
        "{name} dans les {n} jours. La digue reste fermée aux charrettes pendant les travaux. Le garde champêtre "
        "veille à l'affichage en mairie",
    ),
    "German": Journal(
        2,
        "Amtsblatt für den Kreis Dornau      Nr. 18 vom 6. Mai 2032      Seite {page}",
        "Gemeinde {town}",
        [
            "^<b>Bekanntmachung über die Sperrung der Brücke bei {town}</b>|*|*|{town}, den 3. Mai 2032|~{name}|"
            "~Bürgermeister",
            "^<b>Satzung über den Wochenmarkt</b>|^§ 1|*|^§ 2|*|{town}, den 29. April 2032|~{name}|~Bürgermeister",
        ],
        "Die Pläne liegen im Rathaus von {town} für {n} Tage zur Einsicht aus. Einwände nimmt {name} schriftlich "
        "entgegen. Wer einen Stand betreibt, hält seinen Platz sauber. Der Rat hat dies in seiner letzten Sitzung "
        "einstimmig beschlossen",
    ),
    "Italian": Journal(
        1,
        "Bollettino della Provincia - n. 18 del 6-5-2032 - pag. {page}",
        "COMUNE DI {TOWN}",
        [
            "<b>Delibera 3 maggio 2032, n. {serial}</b>|<i>Orario del mercato di {town}.</i>|*|^DELIBERA|*|"
            "~Il sindaco: {name}|32A0{serial} (A pagamento)",
            "<b>Avviso di gara</b>|*|~Il segretario: {name}|32A0{serial} (Gratuito)",
        ],
        "Le offerte vanno consegnate a {name} entro {n} giorni. La strada per {town} resta chiusa ai carri fino alla "
        "vendemmia. Chi vi abbia interesse può leggere gli atti in municipio. La spesa grava sul bilancio in corso",
    ),
    "Portuguese": Journal(
        2,
        "Boletim Forense de Ravona - 6 de maio de 2032 - folha {page}",
        "JUIZADO DE {TOWN}",
        [
            "<b>Feito 000{serial}-11.2032.8.99.0001</b>|Promovente: {NAME}|Promovido: {NAME}|^<b>DESPACHO</b>|*|"
            "{town}, 3 de maio de 2032.|^{name}|^Juiz leigo",
            "<b>Feito 000{serial}-47.2031.8.99.0002</b>|Promovente: {NAME}|Patrono: {NAME} (OAB/AC {n})|*",
        ],
        "Diga o credor sobre o barco penhorado em {town}, em {n} dias. A testemunha {name} não foi achada no endereço "
        "dado. Sem custas, dada a pobreza das partes. Guardem-se os papéis até que alguém os reclame",
    ),
}


def print_journal(journal, path, seed=0, count=30):
    """Write the PDF, and give the text of each notice."""
    rng, story, notices = random.Random(seed), [], []

    def filled(text, serial=0):
        def fill(slot):
            choices = {"name": NAMES, "town": TOWNS, "n": range(2, 90), "serial": [serial]}[slot[1].lower()]
            return str(rng.choice(choices)).upper() if slot[1].isupper() else str(rng.choice(choices))

        def prose(_):
            return ". ".join(rng.sample(journal.prose.split(". "), rng.randint(2, 4))) + "."

        return re.sub(r"\{(\w+)\}", fill, re.sub(r"\*", prose, text))

    def add(text, size=9, above=3):
        align = {"^": 1, "~": 2}.get(text[0], 4)
        style = ParagraphStyle("", fontName="Times-Roman", fontSize=size, leading=size + 2, alignment=align)
        style.spaceBefore = above
        story.append(Paragraph(text.lstrip("^~"), style))

    for number in range(count):
        if journal.heading and number % 4 == 0:
            add(f"^<b>{filled(journal.heading)}</b>", size=12, above=16)
        elif journal.ruled and number:
            story.append(HRFlowable("20%", spaceBefore=6))
        first, *rest = filled(rng.choice(journal.notices), 4100 + 100 * seed + number).split("|")
        add(first, above=10)
        for paragraph in rest:
            add(paragraph)
        notices.append(re.sub("<.*?>", "", first + "".join(rest)))

    def running_head(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawCentredString(297, 800, journal.head.format(page=document.page + 210))

    width = 500 / journal.columns
    frames = [Frame(48 + width * column, 60, width, 725, rightPadding=12) for column in range(journal.columns)]
    BaseDocTemplate(str(path), pageTemplates=[PageTemplate("", frames, running_head)]).build(story)
    return notices
