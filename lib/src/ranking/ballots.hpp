/// Rankings as voters and leaderboards really give them, made into what they mean.
#pragma once

#include <vector>

#include "epitome/jobs/named_problem.hpp"

namespace epitome::detail {

/// Drops the words that an election's file has in place of a candidate, such as undervote, and
/// keeps an item that recurs in a ranking at its best rank alone. Each gets a warning.
void clean_ballots(NamedInput& input, std::vector<Message>& warnings);

/// Reverses the rankings by scores that `problem.less_is_better` names. If it names none, rankings
/// that run against the others get a warning, or are refused if their names speak of costs.
void orient_scores(NamedProblem& problem, std::vector<Message>& warnings);

}  // namespace epitome::detail
