slug: numerical-gradient-check
title: Checking a gradient with a small step
topics: [gradient, calculus]
difficulty: medium
parameters:
  a: {from: 2, to: 5}
  b: {from: 1, to: 9}
  w0: {from: 2, to: 5}
  h: [0.1, 0.2]
loss: a*w^3 - b*w
weights: {w: w0}
prompt: A programmer checks a gradient formula against a chord, at $w = {{ w0 }}$ with $h = {{ h }}$.
parts:
  - name: estimate
    ask: number
    prompt: 'Find the central difference $\dfrac{L(w+h) - L(w-h)}{2h}$.'
    answer: (L(w + h) - L(w - h))/(2*h)
    why: 'Find the loss a little to each side, and divide the rise by the distance between them.'
  - {name: exact, ask: slope, prompt: Find the exact gradient there.}
