import epitome

inputs = {
    "names": [("cat", "chat"), ("dog", "chien"), ("coin", "coin"), ("hen", "poule")],
    "dictionary": [("cat", "chat"), ("dog", "chien"), ("coin", "pièce")],
    "vectors": [("cat", "chat", 0.9), ("hen", "poule", 0.8), ("hen", "coq", 0.3)],
}
print(epitome.consensus(inputs, review=2).queue[["source", "target", "probability"]])
result = epitome.consensus(inputs, verdicts={("coin", "pièce"): True, ("coin", "coin"): False})
print(result.pairs[["source", "target", "probability", "proposers"]])
