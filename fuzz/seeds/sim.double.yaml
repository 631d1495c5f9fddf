rule_set: !XTimesDup [null, W]
frontmatter: {title: Small}
setA: [A, B, C]
setB: [V, W, X, Y, Z]
constraints:
- type: !Night {num: 1}
  check: !Lights [1]
  map:
    A: X
    B: Y
- {type: !Box {num: 1.75}, check: !Lights [1], map: {A: W}, hidden: true, noExclude: true}
- {type: !Box {num: 2}, check: !Lights [1], map: {A: X}, exclude: [A, [Y, Z]]}
- {type: !Box {num: 3}, check: !Sold , map: {B: Z}, resultUnknown: true}
- {type: !Box {num: 4}, check: !Eq , map: {A: Y, B: Z}}
- {type: !Box {num: 5}, check: !HintCntMatch 1, map: {A: V}}
