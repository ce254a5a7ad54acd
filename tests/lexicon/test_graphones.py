from tangora.lexicon.dictionary import cmudict
from tangora.lexicon.graphones import Graphone, align_graphones
from tangora.lexicon.phones import parse_baseform


def test_em_finds_the_letters_sounds_and_loses_no_phone():
    words = ["taxes", "bill", *sorted(w for w in cmudict() if w.isalpha() and len(w) > 4)[::50]]
    entries = [(word, cmudict()[word][0]) for word in words]
    aligned = align_graphones(entries)
    assert [g.token() for g in aligned[0]] == ["t:T", "a:AE1", "x:K+S", "e:AH0", "s:Z"]
    assert [g.token() for g in aligned[1]] == ["b:B", "i:IH1", "l:L", "l:"]
    rejoined = [("".join(g.letter for g in gs), b"".join(g.phones for g in gs)) for gs in aligned]
    assert rejoined == entries


def test_an_entry_with_too_many_phones_is_left_out():
    entries = [("mr", parse_baseform("M IH1 S T ER0")), ("a", parse_baseform("EY1"))]
    assert align_graphones(entries) == [[Graphone("a", parse_baseform("EY1"))]]
