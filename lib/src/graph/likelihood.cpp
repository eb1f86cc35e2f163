#include "graph/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "epitome/assignment/assignment.hpp"
#include "graph/agreement.hpp"

namespace epitome::detail {
namespace {

/// The log odds of one more pair, where most nodes of the smaller graph have a partner.
double prior_log_odds(Comparison const& graphs) {
    constexpr double usual_overlap = 0.9;
    auto const sources = static_cast<double>(graphs.source.nodes);
    auto const targets = static_cast<double>(graphs.target.nodes);
    double const pairs = usual_overlap * std::min(sources, targets);
    return std::log(pairs / ((sources - pairs) * (targets - pairs)));
}

/// The arcs between matched nodes.
struct ArcCounts {
    std::vector<RowPair> kept = {};
    /// For each source, and for each target, how many of its neighbours are matched.
    std::vector<double> at_sources;
    std::vector<double> at_targets;
    double in_source = 0;
    double in_target = 0;
    double pairs = 0;
};

ArcCounts count_arcs(Side const& source, Side const& target, CorrespondenceView images) {
    ArcCounts counts{.at_sources = std::vector<double>(source.nodes),
                     .at_targets = std::vector<double>(target.nodes)};
    for (std::size_t i = 0; i < source.nodes; ++i) {
        if (images[i] == unmatched) {
            continue;
        }
        counts.pairs += 1;
        auto const first = target.heads.begin() + target.first_arcs[images[i]];
        auto const last = first + target.degree(images[i]);
        std::for_each(first, last, [&](Element head) { counts.at_targets[head] += 1; });
        for (auto const arc : source.arcs_of(i)) {
            counts.at_sources[source.heads[arc]] += 1;
            Element const image = images[source.heads[arc]];
            if (auto const found = std::lower_bound(first, last, image);
                found != last && *found == image) {
                counts.kept.emplace_back(arc, found - target.heads.begin());
            }
        }
    }
    for (std::size_t i = 0; i < source.nodes; ++i) {
        counts.in_source += images[i] == unmatched ? 0 : counts.at_sources[i];
        counts.in_target += images[i] == unmatched ? 0 : counts.at_targets[images[i]];
    }
    return counts;
}

/// What two matched sources add to the score, by where they have an edge.
struct EdgeRatios {
    double in_both;
    double in_source;
    double in_target;
    double in_neither;
};

/// The table of edge against edge, over the product of its margins. Where fewer edges are kept than
/// chance would keep, all are 0.
EdgeRatios edge_ratios(ArcCounts const& counts) {
    double const all = counts.pairs * (counts.pairs - 1) + 4;
    double const source = (counts.in_source + 2) / all;
    double const target = (counts.in_target + 2) / all;
    double const both =
        std::max((static_cast<double>(counts.kept.size()) + 1) / all, source * target);
    return {std::log(both / (source * target)), std::log((source - both) / (source * (1 - target))),
            std::log((target - both) / ((1 - source) * target)),
            std::log((1 - source - target + both) / ((1 - source) * (1 - target)))};
}

}  // namespace

Likelihood::Likelihood(Comparison const& graphs) : graphs_(graphs) {
    if (graphs.dimensions() > 0) {
        warp_.emplace(graphs.source.positions);
    }
}

void Likelihood::assess(CorrespondenceView images, Assessment& assessment) const {
    if (assessment.gains.rows() == 0) {
        assessment.gains = {graphs_.source.nodes, graphs_.target.nodes};
    }
    double const odds = prior_log_odds(graphs_);
    std::ranges::fill(assessment.gains.values(), odds);
    std::vector<RowPair> pairs;
    for (std::size_t i = 0; i < images.size(); ++i) {
        if (images[i] != unmatched) {
            pairs.emplace_back(i, images[i]);
        }
    }
    Agreement(graphs_.source.node_features, graphs_.target.node_features, pairs)
        .add_to(assessment.gains);
    assessment.score = 0;
    for (auto const& [i, j] : pairs) {
        assessment.score += assessment.gains(i, j);
    }
    if (warp_) {
        add_positions(images, assessment);
    }
    if (graphs_.has_own_edges) {
        add_edges(images, assessment);
    }
}

void Likelihood::add_positions(CorrespondenceView images, Assessment& assessment) const {
    auto const& targets = graphs_.target.positions;
    auto const dimensions = static_cast<double>(targets.columns());
    // By chance a target lies anywhere in a box, whose sides are √12 for a variance of 1.
    double const log_volume = dimensions * std::log(12) / 2;
    Matrix<double> goals(images.size(), targets.columns());
    std::vector<double> weights(images.size());
    for (std::size_t i = 0; i < images.size(); ++i) {
        if (images[i] != unmatched) {
            std::ranges::copy(targets.row(images[i]), goals.row(i).begin());
            weights[i] = 1;
            assessment.score += log_volume;
        }
    }
    auto const fit = warp_->fit(goals, weights, assessment.scales.value_or(WarpScales()),
                                assessment.scales ? 1 : 2);
    assessment.scales = fit.scales;
    assessment.score += fit.log_density;
    for (std::size_t i = 0; i < images.size(); ++i) {
        double const peak =
            log_volume - dimensions * std::log(2 * std::numbers::pi * fit.variances[i]) / 2;
        double const slope = 1 / (2 * fit.variances[i]);
        for (std::size_t j = 0; j < targets.rows(); ++j) {
            assessment.gains(i, j) += peak - slope * squared_gap(fit.means.row(i), targets.row(j));
        }
    }
}

void Likelihood::add_edges(CorrespondenceView images, Assessment& assessment) const {
    auto const& source = graphs_.source;
    auto const& target = graphs_.target;
    // Edges between positions mostly join near nodes, which any smooth map keeps near.
    double const weight = warp_ ? 0.25 : 1;
    auto const counts = count_arcs(source, target, images);
    auto const ratios = edge_ratios(counts);
    Agreement const agreement(source.arc_features, target.arc_features, counts.kept);
    double const per_source_arc = weight * (ratios.in_source - ratios.in_neither);
    double const per_target_arc = weight * (ratios.in_target - ratios.in_neither);
    double const per_pair = weight * ratios.in_neither * (counts.pairs - 1);
    auto const bonus = [&](std::size_t arc, std::size_t image) {
        // An edge whose attributes disagree is no worse than one that was broken and one made.
        return std::max(
            0.0, weight * (ratios.in_both - ratios.in_neither + agreement.log_ratio(arc, image)) -
                     per_source_arc - per_target_arc);
    };
    double twice = per_pair * counts.pairs + per_source_arc * counts.in_source +
                   per_target_arc * counts.in_target;
    for (auto const& [arc, image] : counts.kept) {
        twice += bonus(arc, image);
    }
    assessment.score += twice / 2;

    for (std::size_t i = 0; i < source.nodes; ++i) {
        auto const row = assessment.gains.row(i);
        double const own = per_pair + per_source_arc * counts.at_sources[i];
        for (std::size_t j = 0; j < row.size(); ++j) {
            row[j] += own + per_target_arc * counts.at_targets[j];
        }
    }
    for (std::size_t i = 0; i < source.nodes; ++i) {
        if (images[i] == unmatched) {
            continue;
        }
        for (auto const image : target.arcs_of(images[i])) {
            // A source is not its own neighbour, wherever it goes.
            assessment.gains(i, target.heads[image]) -= per_target_arc;
        }
        for (auto const arc : source.arcs_of(i)) {
            for (auto const image : target.arcs_of(images[i])) {
                assessment.gains(source.heads[arc], target.heads[image]) += bonus(arc, image);
            }
        }
    }
}

Correspondence best_pairs(MatrixView<double> gains, double threshold) {
    Matrix<double> costs(gains.rows(), gains.columns());
    std::ranges::transform(gains.values(), costs.values().begin(),
                           [=](double gain) { return std::min(0.0, threshold - gain); });
    auto images = solve_assignment(costs).column_of_row;
    for (std::size_t i = 0; i < images.size(); ++i) {
        images[i] = images[i] == no_partner || costs(i, images[i]) == 0 ? unmatched : images[i];
    }
    return images;
}

}  // namespace epitome::detail
