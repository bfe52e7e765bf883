slug: squared-against-absolute
title: One outlier, two ways to measure error
topics: [loss]
difficulty: easy
parameters:
  a: {from: 1, to: 3}
  b: {from: -3, to: -1}
  c: {from: 1, to: 4}
  big: {from: 9, to: 20}
prompt: |
  A model's errors on four examples are ${{ a }}$, ${{ b }}$, ${{ c }}$ and ${{ big }}$.
parts:
  - name: mae
    ask: number
    prompt: Find the mean of the absolute errors.
    answer: (abs(a) + abs(b) + abs(c) + big)/4
    why: 'Drop each error''s sign, add them, and divide by 4.'
  - name: mse
    ask: number
    prompt: Find the mean of the squared errors.
    answer: (a^2 + b^2 + c^2 + big^2)/4
    why: 'Square each error, add them, and divide by 4.'
  - name: share
    ask: number
    prompt: What percentage of the mean squared error comes from the largest error?
    answer: 100*big^2/(4*mse)
    decimals: 1
    why: 'The largest error puts its square, divided by 4, into the mean.'
