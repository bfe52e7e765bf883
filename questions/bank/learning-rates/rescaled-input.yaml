slug: rescaled-input
title: Changing units changes the safe rate
topics: [learning-rate, line-fit]
difficulty: hard
parameters:
  x: {from: 2, to: 9}
  y: {from: 2, to: 12}
  k: [2, 4, 5, 10]
loss: (w*x - y)^2
weights: {w: 0}
optimizer: {name: gd}
prompt: The model $wx$ is trained on one example, $x = {{ x }}$, $y = {{ y }}$.
parts:
  - {name: bound, ask: max_rate}
  - name: scaled
    ask: number
    prompt: The input is now measured in smaller units, so that $x$ becomes ${{ k*x }}$. Find the new bound.
    answer: bound/k^2
    figures: 2
    label: '$\eta_{\max}$'
    why: 'The curvature is $2x^2$, so ${{ k }}$ times the input divides the bound by ${{ k }}^2$.'
