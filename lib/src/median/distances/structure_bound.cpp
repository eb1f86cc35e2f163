#include "median/distances/structure_bound.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace epitome::detail {
namespace {

class PricedChoices {
public:
    PricedChoices(StructureGains const& gains, std::size_t targets)
        : gains_(gains),
          prices_(targets),
          choices_(gains.all_candidates().rows()),
          leads_(gains.all_candidates().rows()) {}

    /// The bound at the present prices.
    double evaluate() {
        double const chosen = choose();
        return std::accumulate(prices_.begin(), prices_.end(), chosen) - unavoidable_losses();
    }

    /// Raises the prices of targets chosen twice and lowers those of targets not chosen, by enough
    /// to lower the bound by `drop` if it were linear.
    void reprice(double drop) {
        std::vector<double> excess(prices_.size(), -1);
        for (Element const choice : choices_) {
            if (choice != unmatched) {
                ++excess[choice];
            }
        }
        double norm = 0;
        for (std::size_t target = 0; target < prices_.size(); ++target) {
            norm += excess[target] > 0 || prices_[target] > 0 ? excess[target] * excess[target] : 0;
        }
        for (std::size_t target = 0; target < prices_.size() && norm > 0; ++target) {
            prices_[target] = std::max(0.0, prices_[target] + drop / norm * excess[target]);
        }
    }

private:
    double choose() {
        double sum = 0;
        for (std::size_t source = 0; source < choices_.size(); ++source) {
            double best = 0;
            double second = 0;
            choices_[source] = unmatched;
            for (auto const [target, own_gain, joint_ceiling] : gains_.all_candidates()[source]) {
                double const net = own_gain + joint_ceiling / 2 - prices_[target];
                second = std::max(second, std::min(net, best));
                if (net > best) {
                    best = net;
                    choices_[source] = target;
                }
            }
            leads_[source] = best - second;
            sum += best;
        }
        return sum;
    }

    /// Each source's lead can pay for its edges only once.
    double unavoidable_losses() {
        auto const& votes = gains_.votes();
        double sum = 0;
        for (Element edge = 0; auto const& [a, b] : votes.source_graph().edges()) {
            double const loss = -gains_.edge_gain(edge, votes.image_of(edge, choices_));
            if (loss > 0) {
                double const paid = std::min({loss, leads_[a], leads_[b]});
                leads_[a] -= paid;
                leads_[b] -= a == b ? 0 : paid;
                sum += paid;
            }
            ++edge;
        }
        return sum;
    }

    StructureGains const& gains_;
    std::vector<double> prices_;
    Correspondence choices_;     ///< Not one-to-one.
    std::vector<double> leads_;  ///< Per source, of its choice over the next best.
};

}  // namespace

double structure_gain_bound(StructureGains const& gains, std::size_t targets, double reached,
                            Budget& budget) {
    constexpr int rounds = 100;
    constexpr double step_decay = 0.95;
    PricedChoices relaxation(gains, targets);
    double bound = relaxation.evaluate();
    double step = 1;
    for (int round = 0; round < rounds && bound > reached && !budget.spent(); ++round) {
        relaxation.reprice(step * (bound - reached));
        bound = std::min(bound, relaxation.evaluate());
        step *= step_decay;
    }
    return bound;
}

}  // namespace epitome::detail
