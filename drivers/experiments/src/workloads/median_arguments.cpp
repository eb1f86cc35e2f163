#include "workloads/median_arguments.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

namespace epitome::experiments {
namespace {

/// For a ranking, the items' positions, which tied items share.
Correspondence images_of(NumberedProblem const& problem, std::size_t k) {
    auto const images = problem.inputs[k];
    return problem.rankings ? (*problem.rankings)[k].positions(problem.sources.size())
                            : Correspondence(images.begin(), images.end());
}

/// Each input once, or else as often as it counts.
Argument inputs_of(NumberedProblem const& problem, bool are_distinct) {
    constexpr double most_repeated_images = 2e8;
    auto const& inputs = problem.inputs;
    Weight unit = problem.weight_scale;
    for (Weight const weight : inputs.weights()) {
        unit = std::gcd(unit, weight);
    }
    std::size_t const rows = are_distinct ? inputs.size() : inputs.total_weight() / unit;
    if (rows > inputs.size() &&
        static_cast<double>(rows * problem.sources.size()) > most_repeated_images) {
        throw InputError(
            fmt::format("the inputs' weights stand for {} rows. Give the function a "
                        "parameter weights, or the command a {{weights}}",
                        rows));
    }
    std::vector<std::int64_t> images;
    images.reserve(rows * problem.sources.size());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        auto const row = images_of(problem, k);
        for (Weight copy = 0; copy < (are_distinct ? 1 : inputs.weights()[k] / unit); ++copy) {
            images.insert(images.end(), row.begin(), row.end());
        }
    }
    return array_argument<std::int64_t>(images, {rows, problem.sources.size()});
}

Argument weights_of(NumberedProblem const& problem) {
    std::vector<double> weights;
    for (Weight const weight : problem.inputs.weights()) {
        weights.push_back(static_cast<double>(weight) / static_cast<double>(problem.weight_scale));
    }
    return vector_argument(weights);
}

/// A pair with an end that no input names has no numbers. It gets a target beyond the others, so
/// that the rows are as many as the true pairs, all differ, and no answer has it.
Argument whole_reference(NumberedProblem const& problem) {
    auto pairs = problem.reference->pairs;
    for (auto target = static_cast<Element>(problem.targets.size());
         pairs.size() < problem.reference->size; ++target) {
        pairs.emplace_back(unmatched, target);
    }
    return pairs_argument(pairs);
}

}  // namespace

Argument median_argument(NumberedProblem const& problem, std::string_view name,
                         Settings const& method, std::span<std::string const> extras) {
    if (name == "input") {
        return inputs_of(problem, std::ranges::count(extras, "weights") > 0);
    }
    if (name == "weights") {
        return weights_of(problem);
    }
    if (name == "targets") {
        return integer_argument(static_cast<std::int64_t>(problem.targets.size()));
    }
    if (name == "distance") {
        return text_argument(method.text("distance"));
    }
    if (name == "attributes") {
        return matrix_argument(problem.attributes);
    }
    if (name == "reference") {
        return problem.reference ? whole_reference(problem) : Argument();
    }
    if (name == "undecided") {
        return problem.reference ? pairs_argument(problem.reference->undecided) : Argument();
    }
    auto const& graph = name == "source_graph" ? problem.source_graph : problem.target_graph;
    return graph ? pairs_argument(*graph) : Argument();
}

}  // namespace epitome::experiments
