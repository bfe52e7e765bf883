slug: difference-quotient
title: The derivative from its limit
topics: [gradient, calculus]
difficulty: medium
parameters:
  a: {from: 2, to: 9}
  b: {from: -15, to: 15}
require: ["b != 0"]
symbols: [h]
loss: a*w^2 + b*w
weights: [w]
prompt: The slope of $L$ at $w$ is the limit of the slope of a short chord, from $w$ to $w + h$.
parts:
  - name: chord
    ask: formula
    prompt: 'Simplify $\dfrac{L(w+h) - L(w)}{h}$ until no $h$ is left in a denominator.'
    answer: (L(w + h) - L)/h
    form: expanded
    why: 'Every term of $L(w+h) - L(w)$ has a factor $h$, which cancels.'
  - {name: limit, ask: gradient, prompt: 'Now let $h \to 0$.'}
