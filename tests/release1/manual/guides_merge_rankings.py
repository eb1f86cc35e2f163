import epitome

ballots = [["oak", {"elm", "ash"}], ["elm", "oak"], ["oak", "elm", "ash"]]
print(epitome.median(ballots).ranking)
