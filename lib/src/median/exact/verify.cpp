#include "median/exact/verify.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "assignment/exchange_graph.hpp"
#include "core/huge_pages.hpp"
#include "core/parallel.hpp"
#include "correspondence/inverse.hpp"
#include "median/exact/gain_rule.hpp"
#include "median/exact/recount.hpp"

namespace epitome {
namespace {

bool is_one_to_one(CorrespondenceView images, std::size_t targets) {
    auto const fits = [&](Element image) {
        return image >= unmatched && std::cmp_less(image, targets);
    };
    return std::ranges::all_of(images, fits) && !detail::repeated_image(images);
}

bool are_duals(std::vector<std::int32_t> const& duals, std::size_t count) {
    return duals.size() == count && std::ranges::all_of(duals, [](auto dual) { return dual >= 0; });
}

Weight sum(std::vector<std::int32_t> const& duals) {
    return std::accumulate(duals.begin(), duals.end(), Weight{0});
}

/// Holds each block's pairs against their duals, and enters the tight ones into a graph. Pairs that
/// gain nothing need neither: where one is tight, both its duals are 0, so both ends are optional.
class DualCheck {
public:
    DualCheck(CorrespondenceSet const& inputs, ExactMedian const& median)
        : target_duals_(median.certificate.target_duals.begin(),
                        median.certificate.target_duals.end()),
          graph_(median.correspondence, inputs.targets()),
          room_(inputs.size()),
          tight_(detail::Recount::width * room_) {
        graph_.reserve(inputs.sources() * std::min(inputs.size(), inputs.targets()));
    }

    void add_block(detail::Recount const& block, std::size_t size) {
        auto const& contenders = block.contenders;
        std::array<std::size_t, detail::Recount::width> counts{};
        bool is_exceeded = false;
        for (std::size_t i = 0; i < contenders.count; ++i) {
            std::size_t const lane = contenders.lanes[i];
            auto const dual = target_duals_[contenders.targets[i]];
            is_exceeded |= contenders.excess[i] > dual;
            tight_[lane * room_ + counts[lane]] = contenders.targets[i];
            counts[lane] += contenders.excess[i] == dual ? 1 : 0;
        }
        for (std::size_t lane = 0; lane < size; ++lane) {
            bool frees_target = false;
            if (Element const image = block.chosen[lane]; image != unmatched) {
                Weight const dual = target_duals_[image];
                is_exceeded |= block.chosen_gains[lane] > dual + block.source_duals[lane];
                frees_target = dual == 0;
                gain_ += block.chosen_gains[lane];
            }
            graph_.add_row({&tight_[lane * room_], counts[lane]}, block.source_duals[lane] == 0,
                           frees_target);
        }
        are_covered_ = are_covered_ && !is_exceeded;
    }

    /// Whether no pair gains more than its duals, and the median as much as all of them.
    [[nodiscard]] bool proves(Certificate const& certificate) const {
        return are_covered_ &&
               gain_ == sum(certificate.source_duals) + sum(certificate.target_duals);
    }

    [[nodiscard]] std::vector<bool> certain() && { return std::move(graph_).certain_rows(); }

private:
    detail::LargeVector<std::int32_t> target_duals_;
    detail::ExchangeGraph graph_;
    std::size_t room_;
    std::vector<Element> tight_;  ///< `room_` places for each source of a block.
    bool are_covered_ = true;
    Weight gain_ = 0;
};

bool is_well_formed(CorrespondenceSet const& inputs, ExactMedian const& median) {
    return median.correspondence.size() == inputs.sources() &&
           is_one_to_one(median.correspondence, inputs.targets()) &&
           are_duals(median.certificate.source_duals, inputs.sources()) &&
           are_duals(median.certificate.target_duals, inputs.targets());
}

}  // namespace

detail::Audit detail::audit_median(CorrespondenceSet const& inputs, ExactMedian const& median,
                                   MinimisationOptions const& options) {
    if (options.min_votes.value_or(1) < 1 || !is_well_formed(inputs, median)) {
        return {};
    }
    Audit audit;
    reserve_large(audit.votes, inputs.sources());
    Recount block(inputs, median, options);
    DualCheck check(inputs, median);
    for (std::size_t first = 0; first < inputs.sources();) {
        std::size_t const size = block.count_from(first);
        check.add_block(block, size);
        audit.votes.insert(audit.votes.end(), block.chosen_votes.begin(),
                           block.chosen_votes.begin() + size);
        first += size;
    }
    audit.set_median_sod =
        sod_of_nothing(inputs, options.sides) - std::ranges::max(block.input_gains());

    audit.distances.resize(inputs.size());
    parallel_for(inputs.size(), options.execution, [&](std::size_t k, int) {
        audit.distances[k] = hamming_distance(inputs[k], median.correspondence, options.sides);
    });
    audit.is_proved =
        check.proves(median.certificate) &&
        median.sod == std::inner_product(audit.distances.begin(), audit.distances.end(),
                                         inputs.weights().begin(), Weight{0});
    audit.certain = std::move(check).certain();
    return audit;
}

bool verify_median(CorrespondenceSet const& inputs, ExactMedian const& median,
                   MinimisationOptions const& options) {
    return detail::audit_median(inputs, median, options).is_proved;
}

std::vector<bool> certain_pairs(CorrespondenceSet const& inputs, ExactMedian const& median,
                                MinimisationOptions const& options) {
    auto audit = detail::audit_median(inputs, median, options);
    if (audit.distances.empty()) {
        throw InputError("the median does not fit the inputs and the options");
    }
    return std::move(audit.certain);
}

}  // namespace epitome
