#include "split/methods/added_method.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace epitome::detail {

Split run_added_method(std::string const& name, SplitMethod const& method, SplitTask const& task,
                       SplitOptions const& options) {
    auto const refuse = [&](std::string const& fault) {
        throw InputError(fmt::format("the method {} {}", name, fault));
    };
    Split result{
        method(task.points, task.sizes, options), std::vector<std::size_t>(task.sizes.size()), {}};
    auto const& labels = result.labels;
    if (labels.size() != task.points.rows()) {
        refuse(fmt::format("returned {} labels for {} rows", labels.size(), task.points.rows()));
    }
    std::unordered_map<std::int32_t, Part> part_of_group;
    for (std::size_t row = 0; row < labels.size(); ++row) {
        Part const part = labels[row];
        if (part < 0 || std::cmp_greater_equal(part, task.sizes.size())) {
            refuse(fmt::format("put row {} into part {}, but the parts are 0 to {}", row, part,
                               task.sizes.size() - 1));
        }
        if (!options.groups.empty() &&
            part_of_group.try_emplace(options.groups[row], part).first->second != part) {
            refuse(fmt::format("divided the group of row {}", row));
        }
        if (!options.fixed.empty() && options.fixed[row] != unassigned &&
            options.fixed[row] != part) {
            refuse(fmt::format("moved the fixed row {}", row));
        }
        ++result.sizes[part];
    }
    if (auto const empty = std::ranges::find(result.sizes, 0); empty != result.sizes.end()) {
        refuse(fmt::format("left part {} without rows", empty - result.sizes.begin()));
    }
    if (!std::ranges::equal(result.sizes, task.sizes)) {
        result.warnings.push_back(fmt::format("the method {} made parts of {} rows instead of {}",
                                              name, fmt::join(result.sizes, ", "),
                                              fmt::join(task.sizes, ", ")));
    }
    return result;
}

}  // namespace epitome::detail
