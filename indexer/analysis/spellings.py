"""One token for a thing that is written in several ways: U.K. and UK, 12,000 and 12.000 and 12000."""

import re
from functools import lru_cache

# Model-written. Capitals could not tell S.Kom from M.Ali, and queries have none.
_DEGREE_PARTS = (
    "ag|ak|arch|ars|biomed|comm|des|ds|ed|eng|farm|fil|gz|han|hub|hum|hut|ik|ikom|ip|keb|ked|kel|kep|kes|kg|kh|km|kn"
    "|kom|litt|md|mus|par|pd|pdi|pharm|phil|pi|psi|pt|res|sc|sci|si|sn|sos|st|stat|sy|tech|th|ti|tp|tr"
)
_DOMAIN_ENDS = "com|org|net|edu|gov|info|io|co|id|uk"
CURRENCIES = "rp|idr|usd|eur|sgd|myr|rm"

_GROUPED = re.compile(
    r"""(?: (?P<dots> [1-9][0-9]{0,2} (?:\.[0-9]{3})+ ) (?![.0-9])
          | (?P<commas> [1-9][0-9]{0,2} (?:,[0-9]{3})+ | [1-9][0-9]? (?:,[0-9]{2})+ ,[0-9]{3} ) (?![,0-9])
          | (?P<plain> [0-9]+ )
        )
        (?: [.,] (?P<fraction> [0-9]+ ) )?
        (?P<unit> [^0-9.,] [^.,]* )?""",
    re.VERBOSE,
)
_BYTE = r"(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_IP_NUMBER = re.compile(rf"{_BYTE}(?:\.{_BYTE}){{3}}")
_ABBREVIATION = re.compile(r"[^0-9.][^0-9]*")
_LONGEST = 60

_LETTERS = "a-zα-ωа-я"
_END = rf"(?![0-9{_LETTERS}]|'(?:m|d|ll|ve)\b)"
# The rest of a dotted abbreviation, from just before its first dot, as a verbose pattern.
ABBREVIATION_TAIL = rf"""
    (?= \.\S | \.\ .\. )
    (?: (?<=[{_LETTERS}]) (?<![0-9{_LETTERS}].)
        (?: (?: \.[{_LETTERS}]{_END}                                     # u.k, s.h
              | (?: (?<=\b[abdims]) | (?<=\.(?:tr|md|pd)) )
                \.(?:{_DEGREE_PARTS}){_END}                              # m.sc, s.i.kom, a.md.keb
            ){{1,12}}+
          | (?: \.\ [{_LETTERS}] (?=\.(?!\w)) ){{1,12}}+                  # j. k. rowling
        )
      | (?: (?<=\b(?:ph|ed|ll|th)) | (?<=\bpsy) | (?<=\bpharm) ) \.[bdm]s?{_END}
      | (?<=\bsp) \.[a-z]{{1,3}}{_END}(?<!the)                           # sp.og, a medical specialist
    )
    (?! (?:\.[a-z0-9-]{{1,63}}){{0,3}} \.(?:{_DOMAIN_ENDS})\b )           # m.si.example.com
    (?: \.?'s\b )?
"""


@lru_cache(maxsize=20_000)
def _respelled(token: str) -> str:
    if _ABBREVIATION.fullmatch(token):
        return token.replace(".", "").replace(" ", "")
    number = _GROUPED.fullmatch(token)
    if not number or _IP_NUMBER.fullmatch(token):
        return token
    whole = number["plain"] or re.sub("[.,]", "", number["dots"] or number["commas"])
    # 500,00 is a price, but 10.00 is a time and 100.0 a version.
    has_fraction = number["fraction"] and not (number["fraction"] == "00" and len(whole) > 2)
    return whole + (f".{number['fraction']}" if has_fraction else "") + (number["unit"] or "")


def one_spelling(token: str) -> str:
    """An abbreviation without its dots; a number without its grouping, and with a point before any decimals."""
    return _respelled(token) if len(token) <= _LONGEST else token
