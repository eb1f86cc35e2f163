#include "graph/beliefs.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "correspondence/inverse.hpp"
#include "graph/likelihood.hpp"

namespace epitome::detail {
namespace {

/// No model is quite right, so the summits count by the square roots of their likelihoods.
constexpr double temperature = 2;
/// Weights under e to the minus this are taken for 0.
constexpr double negligible = 10;

struct Summit {
    Correspondence images;
    double score = 0;
    std::optional<WarpScales> scales = {};
};

/// From a poor start no pair may be worth having. Then the better half of them is kept.
double threshold_for(MatrixView<double> gains) {
    std::vector<double> best(gains.rows());
    for (std::size_t i = 0; i < best.size(); ++i) {
        best[i] = std::ranges::max(gains.row(i));
    }
    auto const middle = best.begin() + std::min(gains.rows(), gains.columns()) / 2;
    std::ranges::nth_element(best, middle, std::greater{});
    return std::min(0.0, *middle - 2);
}

/// It gives up where many more steps like the last would not reach the score of a `rival`.
Summit climb(Likelihood const& likelihood, Correspondence start, double rival,
             Execution const& execution) {
    constexpr int most_steps = 30;
    Assessment assessment;
    Summit summit{.score = -HUGE_VAL};
    for (int step = 0; step < most_steps && start != summit.images; ++step) {
        likelihood.assess(start, assessment);
        if (assessment.score <= summit.score) {
            break;
        }
        double const gain = assessment.score - summit.score;
        summit = {std::move(start), assessment.score, assessment.scales};
        if (summit.score + most_steps * gain < rival) {
            break;
        }
        start = best_pairs(assessment.gains, threshold_for(assessment.gains));
        report_progress(execution, static_cast<double>(step) / most_steps);
    }
    return summit;
}

/// A source that takes a target leaves its own image to that target's owner, if he gains by it.
void add_beliefs(Matrix<float>& beliefs, CorrespondenceView images, MatrixView<double> gains,
                 double weight) {
    Correspondence const owners = inverse(images, gains.columns());
    std::vector<double> odds(gains.columns() + 1);
    for (Element i = 0; i < std::ssize(images); ++i) {
        for (std::size_t j = 0; j < gains.columns(); ++j) {
            odds[j] = gains(i, j);
            if (Element const owner = owners[j]; owner != unmatched && owner != i) {
                odds[j] -= gains(owner, j);
                odds[j] += images[i] == unmatched ? 0 : std::max(0.0, gains(owner, images[i]));
            }
        }
        odds.back() = 0;
        double const most = std::ranges::max(odds);
        double total = 0;
        for (double& value : odds) {
            value = value > most - negligible ? std::exp(value - most) : 0;
            total += value;
        }
        for (std::size_t j = 0; j < odds.size(); ++j) {
            beliefs(i, j) += static_cast<float>(odds[j] * (weight / total));
        }
    }
}

/// The distinct starts or, of too many for the graphs' size, the likeliest.
std::vector<Summit> chosen_starts(Likelihood const& likelihood, std::vector<Correspondence> starts,
                                  std::size_t pairs, Execution const& execution) {
    constexpr std::size_t most_starts = 32;
    std::size_t const most = std::clamp<std::size_t>(4'000'000 / pairs, 2, most_starts);
    std::ranges::sort(starts);
    starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
    std::vector<Summit> chosen;
    Assessment assessment;
    for (auto& start : starts) {
        if (starts.size() > most || most < most_starts) {
            assessment.scales.reset();
            likelihood.assess(start, assessment);
            report_progress(execution, static_cast<double>(chosen.size()) / std::ssize(starts));
        }
        chosen.push_back({std::move(start), assessment.score});
    }
    std::ranges::stable_sort(chosen, std::greater{}, &Summit::score);
    chosen.resize(std::min(most, chosen.size()));
    return chosen;
}

}  // namespace

Matrix<float> beliefs_near(Comparison const& graphs, std::vector<Correspondence> starts,
                           Execution const& execution) {
    Likelihood const likelihood(graphs);
    std::size_t const pairs = graphs.source.nodes * graphs.target.nodes;
    auto summits = chosen_starts(likelihood, std::move(starts), pairs, stage_of(execution, 0, 0.2));
    // Where steps are dear, the likeliest start sets the mark for the others.
    constexpr std::size_t fewest_dear_pairs = 100'000;
    std::size_t const first = pairs >= fewest_dear_pairs ? 1 : 0;
    double rival = -HUGE_VAL;
    if (first > 0) {
        summits[0] =
            climb(likelihood, std::move(summits[0].images), rival, stage_of(execution, 0.2, 0.5));
        rival = summits[0].score - negligible * temperature;
    }
    parallel_for(summits.size() - first, sharing(stage_of(execution, 0.5, 0.9), pairs),
                 [&](std::size_t k, int) {
                     auto& summit = summits[first + k];
                     summit = climb(likelihood, std::move(summit.images), rival, {});
                 });
    std::ranges::stable_sort(summits, std::greater{}, &Summit::score);

    Matrix<float> beliefs(graphs.source.nodes, graphs.target.nodes + 1);
    Assessment assessment;
    double total = 0;
    for (auto summit = summits.begin(); summit != summits.end(); ++summit) {
        double const loss = (summits.front().score - summit->score) / temperature;
        if (loss < negligible &&
            std::ranges::find(summits.begin(), summit, summit->images, &Summit::images) == summit) {
            assessment.scales = summit->scales;
            likelihood.assess(summit->images, assessment);
            add_beliefs(beliefs, summit->images, assessment.gains, std::exp(-loss));
            total += std::exp(-loss);
        }
    }
    for (float& belief : beliefs.values()) {
        belief /= static_cast<float>(total);
    }
    return beliefs;
}

}  // namespace epitome::detail
