#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>

#include "match/affinity.hpp"
#include "match/matchers.hpp"

namespace epitome::detail {
namespace {

/// A pair's support is the affinity of the arcs that it would keep to the pairs made so far.
class Growth {
public:
    Growth(Comparison const& graphs, MatrixView<double> costs, std::span<NodePair const> seeds)
        : graphs_(graphs),
          affinity_(graphs),
          costs_(costs),
          seeds_(seeds),
          support_(costs.rows(), costs.columns()) {}

    /// Where the growth ends, as at the end of a component, it goes on from the best free seed.
    std::pair<double, Correspondence> from(NodePair first) {
        std::ranges::fill(support_.values(), 0);
        images_.assign(costs_.rows(), unmatched);
        is_taken_.assign(costs_.columns(), false);
        double total = spread_from(first);
        for (auto const& seed : seeds_) {
            total += spread_from(seed);
        }
        return {total, images_};
    }

private:
    [[nodiscard]] double merit(Element i, Element j) const {
        return support_(i, j) + 1 / (1 + costs_(i, j));
    }

    [[nodiscard]] bool is_free(Element i, Element j) const {
        return images_[i] == unmatched && !is_taken_[j];
    }

    double spread_from(NodePair seed) {
        double total = 0;
        for (queue_.emplace(0, seed.first, seed.second); !queue_.empty();) {
            auto const [priority, i, j] = queue_.top();
            queue_.pop();
            if (is_free(i, j)) {
                images_[i] = j;
                is_taken_[j] = true;
                total += merit(i, j);
                support_neighbours(i, j);
            }
        }
        return total;
    }

    /// Each neighbour of the source joins the queue with its best few targets, so that hubs do not
    /// flood it.
    void support_neighbours(Element source, Element target) {
        constexpr std::size_t most_queued = 4;
        for (auto const arc : graphs_.source.arcs_of(source)) {
            Element const i = graphs_.source.heads[arc];
            if (images_[i] != unmatched) {
                continue;
            }
            offers_.clear();
            for (auto const image : graphs_.target.arcs_of(target)) {
                Element const j = graphs_.target.heads[image];
                if (double const more = is_taken_[j] ? 0 : affinity_(arc, image); more > 0) {
                    support_(i, j) += static_cast<float>(more);
                    offers_.emplace_back(merit(i, j), i, j);
                }
            }
            if (offers_.size() > most_queued) {
                std::ranges::nth_element(offers_, offers_.begin() + most_queued, std::greater{});
                offers_.resize(most_queued);
            }
            std::ranges::for_each(offers_, [&](Offer const& offer) { queue_.push(offer); });
        }
    }

    using Offer = std::tuple<double, Element, Element>;

    Comparison const& graphs_;
    ArcAffinity affinity_;
    MatrixView<double> costs_;
    std::span<NodePair const> seeds_;
    Matrix<float> support_;
    Correspondence images_;
    std::vector<bool> is_taken_;
    std::vector<Offer> offers_;
    std::priority_queue<Offer> queue_;
};

/// Each source with its cheapest target. Those go first whose second cheapest is far dearer.
std::vector<NodePair> seeds_of(MatrixView<double> costs) {
    std::vector<std::pair<double, NodePair>> ranked;
    for (std::size_t i = 0; i < costs.rows(); ++i) {
        auto const row = costs.row(i);
        auto const best = std::ranges::min_element(row) - row.begin();
        double second = HUGE_VAL;
        for (std::ptrdiff_t j = 0; j < std::ssize(row); ++j) {
            second = j == best ? second : std::min(second, row[j]);
        }
        ranked.emplace_back((row[best] + 0.1) / (second + 0.1), NodePair(i, best));
    }
    std::ranges::sort(ranked);
    auto const seeds = std::views::values(ranked);
    return {seeds.begin(), seeds.end()};
}

}  // namespace

Correspondence match_by_growth(MatchTask const& task) {
    auto const& graphs = task.graphs;
    auto costs = signature_costs(graphs);
    add_squared_gaps(costs, graphs.source.positions, graphs.target.positions);
    auto const seeds = seeds_of(costs);
    std::size_t const work = costs.values().size() / 16 + graphs.source.heads.size() *
                                                              graphs.target.heads.size() /
                                                              graphs.target.nodes;
    std::size_t const tries = std::clamp<std::size_t>(5'000'000 / (work + 1), 1, 12);
    Growth growth(graphs, costs, seeds);
    std::pair<double, Correspondence> best;
    for (std::size_t k = 0; k < std::min(tries, seeds.size()); ++k) {
        best = std::max(best, growth.from(seeds[k]));
    }
    return best.second;
}

}  // namespace epitome::detail
