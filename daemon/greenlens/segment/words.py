"""The word lists that decide whether a stop or a line break ends a sentence. All are in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEVER_LAST = _words("""
    approx appx ca cf vs viz incl excl esp est avg mr mrs ms dr prof st rev hon dept univ resp e.g i.e eg ie
    bzw inkl exkl zzgl ggf evtl vgl sog bspw insb einschl gem lt rd z.b d.h u.a z.t i.d.r ggü dipl ing hr fr frau
    env mme mlle p.ex aprox sr sra srta dra p.ej ej sig dott bijv bv o.a d.w.z t.o.v ong m.b.t i.p.v dhr mevr
    f.eks bl.a dvs ift pga mht iht hhv jf t.ex s.k ekskl
""")
"""Abbreviations that always lead on to more."""

BEFORE_NUMBER = _words("""
    no nos nr n art fig figs p pp pág vol ch sec para tab abs abb ziff kap max min tel ref c nº kl pkt rs kr
    jan feb mar apr jun jul aug sep sept oct okt nov dec dez
""")
"""Words or abbreviations that lead on only to a number: "No. 1", but "We said no. Then…"."""

MAYBE_LAST = _words("""
    ltd inc corp co plc llc bros pty pte cie etc al usw osv enz ecc mio mrd mill mia mld tsd bn jr ave str sq
""")
"""Abbreviations that can close a sentence too, as can initials and dotted forms such as U.S."""

OPENERS = _words("""
    we our the this these that those it its they their he she you your in at by for from as a an all each every there
    however but since with today to on if when while most many some both
    wir unser unsere unseren der die das dies diese dieser es sie im bei mit seit alle ein eine auch damit dabei
    nous notre nos le la les ce cette ces il elle ils en depuis un une
    nuestro nuestra nuestros nuestras el los las este esta desde una
    vi vår våre våra vores det den dette denne wij onze ons de het deze
""")
"""Words whose capital shows that a new sentence has begun."""

BEFORE_ORDINAL = _words("""
    am im zum zur vom beim ins der die das den dem des ein eine einem einen einer jede jeder jedes jeden
    unser unsere unserem unseren sein seine ihr ihre ihren zwischen
""")
"""German words after which "3." means "third"."""

MONTHS = _words("""
    januar jänner februar märz april mai juni juli august september oktober november dezember quartal jahrhundert
""")

LEADS_ON = _words("""
    a an the of in on at to by for from with and or our your their is are was were be as than that into &
    der die das den dem des ein eine einem einer und oder aus mit von für zu im bis unsere unser sind ist wird
    le la les de du et en à pour avec notre nos el los las del y con para il di e van het een met og och av af til till
""")
"""Words that no line ends on by choice."""
