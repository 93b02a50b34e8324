BEGIN TRANSACTION;
CREATE TABLE links (token TEXT PRIMARY KEY, table_id INTEGER, seat INTEGER);
INSERT INTO "links" VALUES('GTmewpdlR68pqyynVHSNKp8clvHvurBE',1,0);
INSERT INTO "links" VALUES('yvRfv08Zz2NQvn9txNJxEI-0ejyeMi4S',1,1);
INSERT INTO "links" VALUES('P99p5DEOdX7fHuq7Xb7zhfKrovhXDps6',2,0);
CREATE TABLE tables (id INTEGER PRIMARY KEY, record TEXT NOT NULL);
INSERT INTO "tables" VALUES(1,'{
  "format": 1,
  "game": "llama",
  "players": 3,
  "variants": [],
  "options": {"hand_size": 6, "end_score": 40, "must_play": false, "last_seat_may_draw": false},
  "plugins": {"game": {"distribution": "tabletop-rules", "revision": 1}, "variants": {}},
  "seed": "231822454701697345559922507797754376478",
  "script": null,
  "actions": ["draw", "draw"],
  "scores": [0, 0, 0]
}
');
INSERT INTO "tables" VALUES(2,'{
  "format": 1,
  "game": "llama",
  "players": 4,
  "variants": ["party"],
  "options": {"hand_size": 6, "end_score": 40, "must_play": false, "last_seat_may_draw": false, "party.optional_extra_turn": false},
  "plugins": {"game": {"distribution": "tabletop-rules", "revision": 1}, "variants": {"party": {"distribution": "tabletop-rules", "revision": 1}}},
  "seed": "60288395393407754273230170432022177441",
  "script": null,
  "actions": [],
  "scores": [0, 0, 0, 0]
}
');
CREATE INDEX links_by_table ON links (table_id);
COMMIT;
