// Universal Dependencies' tags and relations, in plain words. In each example the word is in capitals.

const TAGS = new Map(
  Object.entries({
    ADJ: "an adjective, which describes a thing: the SMALL fan",
    ADP: "a preposition, or a word like one: IN the hall, turn it OFF",
    ADV: "an adverb, which says how, when or where: play it QUIETLY",
    AUX: "a helping verb: CAN you, it IS late",
    CCONJ: "a word that joins equals: the fan AND the heater",
    DET: "a determiner, which says which thing: THE door, EVERY light",
    INTJ: "an exclamation or a courtesy: HEY, PLEASE",
    NOUN: "a noun, which names a kind of thing: the HEATER",
    NUM: "a number: TWENTY degrees",
    PART: "a small grammatical word: do NOT, TO sleep, or the 的 of 卧室的灯",
    PRON: "a pronoun, which stands for a thing or a person: dim IT",
    PROPN: "a name: fly to LONDON",
    PUNCT: "a punctuation mark",
    SCONJ: "a word that starts a clause inside another: stop IF it rains",
    SYM: "a symbol, such as % or $",
    VERB: "a verb, which says what is done or happens: OPEN the door",
    X: "a word of no other kind, such as a foreign one",
  }),
);

const RELATIONS = new Map(
  Object.entries({
    acl: "a clause that describes a noun: a timer SET for noon",
    "acl:relcl": "a relative clause: the lamp that FLICKERS",
    advcl: "a clause that says when, why or how: stop when it RAINS",
    advmod: 'an adverb that changes another word, or a "not": play it QUIETLY',
    amod: "an adjective that describes a noun: the SMALL fan",
    appos: "another name for the same thing: Ann, my SISTER",
    aux: "a verb's helping verb: CAN you open it",
    "aux:pass": "the helping verb of a passive: it WAS opened",
    case: "the preposition of a noun, or a marker like one: IN the hall",
    cc: "the word that joins an item to a list: the fan AND the heater",
    ccomp: "a clause that is said or thought: tell me that it is ON",
    clf: "a measure word: the 盏 of 三盏灯",
    compound: "a word that makes one name with another: the KITCHEN light",
    "compound:prt": "the second part of a verb: turn OFF",
    conj: "a further item in a list: the fan and the HEATER",
    cop: 'the "be" that links a thing to what is said of it: it IS late',
    csubj: "a clause that is a subject: what you SAID is true",
    dep: "some relation that has no better name",
    det: "a noun's determiner: THE door",
    discourse: "a word of the conversation, outside the grammar: PLEASE, OK",
    dislocated: "a phrase that is set apart, and taken up again: the LAMP, dim it",
    expl: "a subject that stands for nothing: THERE is a fault",
    fixed: "a later word of a set phrase: instead OF",
    flat: "a later word of a name or a date: Ann SMITH",
    goeswith: "a piece of a word that was wrongly split: to NIGHT",
    iobj: "who gets something: give ME the time",
    list: "a further item of a list that is no sentence, such as an address",
    mark: "the word that starts a clause: I want TO sleep, IF it rains",
    nmod: "a noun that says more about a noun: the light in the HALL",
    "nmod:poss": "whose it is: MY alarm",
    nsubj: "the subject, who or what acts: can YOU open it",
    "nsubj:pass": "the subject of a passive, which is acted on: the DOOR was opened",
    nummod: "how many: TWO fans",
    obj: "the object, which is acted on: open the DOOR",
    obl: "a place, time or value for a verb: set it to twenty DEGREES",
    "obl:patient": "what is acted on, when it comes before the verb: the 灯 of 把灯打开",
    orphan: "a word whose verb is left out: set one to red, and one to BLUE",
    parataxis: "a sentence that stands beside another: it is late, GO to bed",
    punct: "a punctuation mark",
    reparandum: "what the speaker then corrects: the RED, the blue lamp",
    root: "the main word, on which all the others depend: OPEN the door",
    vocative: "who is spoken to: COMPUTER, lights off",
    xcomp: "what a verb's subject or object is to do or be: I want to SLEEP, make it WARMER",
  }),
);

const UNKNOWN = "this model's own name, which is not one of Universal Dependencies";

export function explainTag(tag: string): string {
  return TAGS.get(tag) ?? UNKNOWN;
}

export function explainRelation(relation: string): string {
  const [kind = ""] = relation.split(":");
  const general = RELATIONS.get(kind);
  return RELATIONS.get(relation) ?? (general ? `a finer kind of ${kind}, which is ${general}` : UNKNOWN);
}
