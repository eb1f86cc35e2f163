cd examples/own-methods
sed -n '/^def greedy/,/return images/p' mine.py

cat conference.yaml

python3 - <<'END'
import os, epitome, numpy
for pair in range(21):
    os.makedirs(f"conference/{pair}/systems")
    inputs, truth = epitome.noisy_correspondences(40, 7, pair, noise=0.6, unmatched=0.2)
    numpy.savetxt(f"conference/{pair}/systems/all.txt", inputs, fmt="%d")
    numpy.savetxt(f"conference/{pair}/reference.txt", [truth], fmt="%d")
END
sed -i s/reference.rdf/reference.txt/ conference.yaml
epitome run conference.yaml

epitome-report conference.h5 -o conference.html --rank f1 --tables tables --figures figures
ls figures/critical*.pdf
grep -v "^%\|provide" tables/ranking_f1.tex

epitome replay conference.h5 3 -o task3 2> replay.log
ls task3

epitome run conference.yaml --set 'measures=[f1, mine.py:matched]' 2> run.log
head -2 run.log

sed -n '/^def /,$p' folds.py
epitome run split.yaml
