/// A user's distance, of which nothing is known but its values.
#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include "correspondence/inverse.hpp"
#include "median/distances/distances.hpp"
#include "median/distances/poll.hpp"

namespace epitome::detail {
namespace {

/// Tries for each source the images that most inputs give it, and a few others.
class ExchangeSearch final : public LocalSearch {
public:
    ExchangeSearch(Objective const& objective, DistanceFunctions const& functions,
                   Execution const& execution)
        : objective_(objective), functions_(functions) {
        Poll const poll(objective, execution);
        for (std::size_t source = 0; source < poll.questions(); ++source) {
            std::vector<Poll::Entry> row(poll[source].begin(), poll[source].end());
            std::ranges::stable_sort(row, std::greater{}, &Poll::Entry::votes);
            for (std::size_t i = 0; i < std::min(row.size(), most_favourites); ++i) {
                favourites_.add(row[i].answer);
            }
            favourites_.end_row();
        }
    }

    void descend(Correspondence& member, Random& random, Budget& budget) const override {
        std::size_t const targets = objective_.inputs().targets();
        State state = {member, inverse(member, targets), objective_.sod(member)};
        for (double before = HUGE_VAL; state.sod < before;) {
            before = state.sod;
            for (Element source = 0; std::cmp_less(source, member.size()); ++source) {
                std::vector<Element> images(favourites_[source].begin(), favourites_[source].end());
                for (std::size_t i = 0; i < random_images; ++i) {
                    images.push_back(static_cast<Element>(random.below(targets)));
                }
                for (Element const image : images) {
                    if (budget.spent()) {
                        return;
                    }
                    try_image(state, source, image);
                }
            }
            // Measured afresh, so that the descent ends even if `swap_change` is wrong.
            state.sod = objective_.sod(member);
        }
    }

    void mutate(Correspondence& member, Random& random) const override {
        move_at_random(member, objective_, random);
    }

    double pass_cost() const override {
        constexpr double call_cost = 1000;  // It may be a function in an interpreter.
        auto const sources = static_cast<double>(favourites_.rows());
        return (static_cast<double>(favourites_.values().size()) + random_images * sources) *
               static_cast<double>(objective_.inputs().size()) *
               (functions_.swap_change ? 10 : call_cost + sources);
    }

private:
    static constexpr std::size_t most_favourites = 6;
    static constexpr std::size_t random_images = 2;

    struct State {
        Correspondence& images;
        Correspondence owners;
        double sod;
    };

    void try_image(State& state, Element source, Element image) const {
        Element const old_image = state.images[source];
        if (image == old_image) {
            return;
        }
        Element const owner = image == unmatched ? unmatched : state.owners[image];
        bool const incremental = owner != unmatched && functions_.swap_change;
        double sod = incremental ? state.sod + swap_change(state.images, source, owner) : 0;
        exchange_image(state.images, state.owners, source, image);
        if (!incremental) {
            sod = objective_.sod(state.images);
        }
        if (sod < state.sod * (1 - rounding_tolerance)) {
            state.sod = sod;
        } else if (owner != unmatched) {
            exchange_image(state.images, state.owners, owner, image);
        } else {
            exchange_image(state.images, state.owners, source, old_image);
        }
    }

    [[nodiscard]] double swap_change(CorrespondenceView images, Element i, Element j) const {
        auto const& inputs = objective_.inputs();
        double sum = 0;
        for (std::size_t const k : objective_.order()) {
            sum += static_cast<double>(inputs.weights()[k]) *
                   functions_.swap_change(images, inputs[k], i, j);
        }
        return sum;
    }

    Objective const& objective_;
    DistanceFunctions const& functions_;
    Ragged<Element> favourites_;
};

class OwnObjective final : public Objective {
public:
    OwnObjective(CorrespondenceSet const& inputs, DistanceFunctions functions)
        : Objective(inputs), functions_(std::move(functions)) {}

    double distance(CorrespondenceView a, CorrespondenceView b) const override {
        constexpr double largest = 1e250;
        double const value = functions_.distance(a, b);
        if (!(value >= 0 && value <= largest)) {
            throw InputError(fmt::format(
                "the distance returned {}; it must be a number from 0 to {}", value, largest));
        }
        return value;
    }

    std::vector<Correspondence> weighted_means(CorrespondenceView a, CorrespondenceView b,
                                               int count, Random& random) const override {
        if (!functions_.weighted_mean) {
            return Objective::weighted_means(a, b, count, random);
        }
        std::vector<Correspondence> means(count);
        for (int i = 0; i < count; ++i) {
            means[i] = functions_.weighted_mean(a, b, share_of_the_way(i, count));
            if (!fits_the_inputs(means[i])) {
                throw InputError(
                    "the distance's weighted mean must be one-to-one, on the inputs' sources and "
                    "targets, and a permutation if they all are");
            }
        }
        return means;
    }

    std::unique_ptr<LocalSearch> local_search(Execution const& execution) const override {
        return std::make_unique<ExchangeSearch>(*this, functions_, execution);
    }

private:
    [[nodiscard]] bool fits_the_inputs(Correspondence const& mean) const {
        try {
            CorrespondenceSet const alone({mean, 1, inputs().sources()}, inputs().targets());
            return alone.all_permutations() || !inputs().all_permutations();
        } catch (InputError const&) {
            return false;
        }
    }

    DistanceFunctions functions_;
};

}  // namespace

ObjectivePointer bind_own(CorrespondenceSet const& inputs, DistanceFunctions const& functions) {
    return std::make_unique<OwnObjective>(inputs, functions);
}

}  // namespace epitome::detail
