slug: complete-the-square
title: Completing the square
topics: [algebra, minimum]
difficulty: medium
parameters:
  a: {from: 2, to: 6}
  c: {from: -6, to: 9}
  k: {from: 1, to: 9}
  b: 2*a*c
  d: a*c^2 + k
require: ["c != 0"]
loss: a*w^2 - b*w + d
weights: [w]
prompt: Completing the square shows where a quadratic loss is least, with no calculus.
parts:
  - name: square
    ask: formula
    prompt: Write $L$ in the form $A(w - B)^2 + C$.
    answer: L
    form: completed_square
    label: '$L(w)$'
  - {name: least, ask: minimum}
