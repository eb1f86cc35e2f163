#include "epitome/split/split.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string_view>

#include <fmt/format.h>

#include "epitome/core/detail/names.hpp"
#include "epitome/core/random.hpp"
#include "split/deal.hpp"
#include "split/hmp.hpp"
#include "split/method.hpp"

namespace epitome {
namespace {

using namespace detail;

Labels hmp_split(SplitTask const& task) {
    auto const order = hmp_order(task.points, task.execution);
    auto const sequence = spread_evenly(task.sizes);
    Labels labels(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
        labels[order[i]] = sequence[i];
    }
    return labels;
}

Labels random_split(SplitTask const& task) {
    auto labels = spread_evenly(task.sizes);
    Random(task.seed).shuffle(labels);
    return labels;
}

struct Method {
    std::string_view name;
    PlainMethod run;
};

constexpr std::array methods = {
    Method{"hmp", hmp_split},
    Method{"random", random_split},
};

}  // namespace

Split split(Points points, SplitOptions const& options) {
    auto const& method = find_by_name(methods, "method", options.method);
    if (!options.groups.empty() || !options.strata.empty() || !options.fixed.empty() ||
        options.keep_duplicates_together) {
        throw InputError(fmt::format("the method {} takes no constraints", method.name));
    }
    auto const sizes = part_sizes(points.rows(), options.shares);
    return {
        method.run({points, sizes, options.seed, options.effort, options.execution}), sizes, {}};
}

std::vector<std::string> split_method_names() {
    return names_of(methods);
}

}  // namespace epitome
