#include "ranking/kemeny/other_optima.hpp"

#include <algorithm>

namespace epitome::detail {

OtherOptima::OtherOptima(OrderModel const& model, CycleBound const& bound, Work& work)
    : model_(model),
      bound_(bound),
      work_(work),
      room_(-bound.bound()),
      values_(model.costs().size()),
      has_moved_(model.size()) {
    for (std::size_t variable = 0; variable < values_.size(); ++variable) {
        double const reduced_cost = bound.reduced_costs()[variable];
        values_[variable] = reduced_cost > room_ ? Truth::no : Truth::open;
        if (reduced_cost < 0) {
            favoured_.push_back(static_cast<Literal>(2 * variable));
        }
    }
    for (LoadedClause const& loaded : bound.clauses()) {
        int true_literals = 0;
        for (Literal const literal : loaded.clause) {
            true_literals += truth_of(literal) == Truth::yes ? 1 : 0;
            if (truth_of(literal) == Truth::open) {
                occurrences_.emplace_back(literal, &loaded);
            }
        }
        penalty_ += bound.load_of(loaded) * std::max(0, true_literals - 1);
        if (!occurrences_.empty() && occurrences_.back().second == &loaded) {
            open_clauses_.push_back(&loaded);
        }
    }
    std::ranges::sort(occurrences_);
    work.add(2 * values_.size() + 100 * occurrences_.size());
}

// First each pair of the item alone, since a pair that no optimum changes stays settled for good.
bool OtherOptima::is_fixed(std::size_t place) {
    bool has_loose_pairs = false;
    for (std::size_t other = 0; other < model_.size() && !has_moved_[place]; ++other) {
        if (other == place) {
            continue;
        }
        Literal const change = model_.before(other, place) & ~1U;
        if (truth_of(change) != Truth::open) {
            continue;
        }
        if (has_optimum_with(change, trail_.size())) {
            has_loose_pairs = true;
        } else if (work_.spent()) {
            return false;
        } else {
            set_true(negation(change));
            static_cast<void>(propagate(trail_.size() - 1));
        }
    }
    if (has_loose_pairs && !has_moved_[place]) {
        must_move_ = place;
        static_cast<void>(has_optimum(trail_.size()));
        must_move_.reset();
    }
    return !has_moved_[place] && !work_.spent();
}

OtherOptima::Truth OtherOptima::truth_of(Literal literal) const {
    Truth const value = values_[variable_of(literal)];
    return value == Truth::open                              ? value
           : (value == Truth::yes) == (sign_of(literal) > 0) ? Truth::yes
                                                             : Truth::no;
}

void OtherOptima::set_true(Literal literal) {
    values_[variable_of(literal)] = sign_of(literal) > 0 ? Truth::yes : Truth::no;
    trail_.push_back(literal);
    penalty_ += std::max(0.0, sign_of(literal) * bound_.reduced_costs()[variable_of(literal)]);
    for (auto const& occurrence : occurrences_of(literal)) {
        auto const is_true = [&](Literal other) { return truth_of(other) == Truth::yes; };
        if (std::ranges::count_if(occurrence.second->clause, is_true) > 1) {
            penalty_ += bound_.load_of(*occurrence.second);
        }
    }
}

OtherOptima::Occurrences OtherOptima::occurrences_of(Literal literal) const {
    auto const found = std::ranges::equal_range(occurrences_, literal, {}, &Occurrence::first);
    return {found.begin(), found.end()};
}

// Sets all that follows from the trail's literals from `from` on. Returns whether that is possible.
bool OtherOptima::propagate(std::size_t from) {
    bool is_possible = true;
    for (; from < trail_.size() && is_possible && penalty_ <= room_; ++from) {
        Literal const literal = trail_[from];
        for (auto const& occurrence : occurrences_of(literal)) {
            for (Literal const other : occurrence.second->clause) {
                if (truth_of(other) == Truth::open &&
                    penalty_ + bound_.load_of(*occurrence.second) > room_) {
                    set_true(negation(other));
                }
            }
            work_.add(30);
        }
        model_.for_each_clause_with(negation(literal), [&](Literal first, Literal second) {
            if (truth_of(second) == Truth::no) {
                std::swap(first, second);
            }
            if (truth_of(first) == Truth::no) {
                is_possible = is_possible && truth_of(second) != Truth::no;
                if (truth_of(second) == Truth::open) {
                    set_true(second);
                }
            }
            return is_possible;
        });
        work_.add(100 + 10 * model_.size());
    }
    return is_possible && penalty_ <= room_;
}

// The first `checked` literals of the trail are known to break no clause while the open are 0.
bool OtherOptima::has_optimum_with(Literal literal, std::size_t checked) {
    std::size_t const kept = trail_.size();
    double const penalty = penalty_;
    set_true(literal);
    bool const is_found = propagate(kept) && has_optimum(checked);
    for (; trail_.size() > kept; trail_.pop_back()) {
        values_[variable_of(trail_.back())] = Truth::open;
    }
    penalty_ = penalty;
    return is_found;
}

bool OtherOptima::has_optimum(std::size_t checked) {
    if (work_.spent()) {
        return false;
    }
    std::optional<Literal> choice;
    while (checked < trail_.size() && !(choice = mending(trail_[checked]))) {
        ++checked;
    }
    if (!choice) {
        bool const is_optimal = note_if_optimal();
        if (is_optimal && (!must_move_ || has_moved_[*must_move_])) {
            return true;
        }
        choice = is_optimal ? open_pair_of(*must_move_) : cheapening();
    }
    return choice &&
           (has_optimum_with(*choice, checked) || has_optimum_with(negation(*choice), checked));
}

// An open variable of a clause that `changed` breaks while the open variables are 0.
std::optional<Literal> OtherOptima::mending(Literal changed) {
    std::optional<Literal> choice;
    if (sign_of(changed) > 0) {
        auto const could_mend = [&](Literal literal) {
            return sign_of(literal) > 0 && truth_of(literal) == Truth::open;
        };
        model_.for_each_clause_with(negation(changed), [&](Literal first, Literal second) {
            choice = could_mend(first) && could_mend(second) ? std::optional(first) : std::nullopt;
            return !choice;
        });
        work_.add(6 * model_.size());
    }
    return choice;
}

// The open variable that pays the greatest penalty by staying 0.
std::optional<Literal> OtherOptima::cheapening() {
    std::optional<Literal> choice;
    double greatest = 0;
    auto const offer = [&](Literal change, double penalty) {
        if (penalty > greatest && truth_of(change) == Truth::open) {
            greatest = penalty;
            choice = change;
        }
    };
    for (Literal const change : favoured_) {
        offer(change, -bound_.reduced_costs()[variable_of(change)]);
    }
    auto const ends_true = [&](Literal literal) {
        return (values_[variable_of(literal)] == Truth::yes) == (sign_of(literal) > 0);
    };
    for (LoadedClause const* const loaded : open_clauses_) {
        if (std::ranges::count_if(loaded->clause, ends_true) > 1) {
            for (Literal const literal : loaded->clause) {
                offer(negation(literal), sign_of(literal) < 0 ? bound_.load_of(*loaded) : 0);
            }
        }
    }
    work_.add(3 * favoured_.size() + 10 * open_clauses_.size());
    return choice;
}

std::optional<Literal> OtherOptima::open_pair_of(std::size_t place) const {
    for (std::size_t other = 0; other < model_.size(); ++other) {
        if (other != place && truth_of(model_.before(other, place)) == Truth::open) {
            return model_.before(other, place) & ~1U;
        }
    }
    return std::nullopt;
}

// The values are an order's. If it costs no more than the anchor, notes which items it moves.
bool OtherOptima::note_if_optimal() {
    Weight cost = 0;
    std::vector<int> moves(model_.size());
    for (Literal const literal : trail_) {
        if (sign_of(literal) > 0) {
            cost += model_.costs()[variable_of(literal)];
            auto const [a, b] = model_.places_of(variable_of(literal));
            int const gained = sign_of(model_.before(a, b));
            moves[b] += gained;
            moves[a] -= model_.votes().has_ties() ? 0 : gained;
        }
    }
    for (std::size_t place = 0; cost <= 0 && place < moves.size(); ++place) {
        has_moved_[place] = has_moved_[place] || moves[place] != 0;
    }
    work_.add(2 * trail_.size() + 4 * moves.size());
    return cost <= 0;
}

}  // namespace epitome::detail
