#include "consensus/job/families.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>

#include "core/text.hpp"

namespace epitome::detail {
namespace {

bool fits_glob(ConsensusInput const& input, std::string const& glob) {
    auto const file = input.name.substr(input.name.rfind('/') + 1);
    // The inputs of a long table are called "file, judge".
    auto const judge = file.substr(file.rfind(", ") == file.npos ? 0 : file.rfind(", ") + 2);
    return std::ranges::any_of(
        std::array{input.name, input.label, file, file.substr(0, file.find('.')),
                   file.substr(0, file.rfind('.')), judge},
        [&](std::string const& name) {
            return name == glob || fnmatch(glob.c_str(), name.c_str(), 0) == 0;
        });
}

}  // namespace

std::vector<std::optional<std::size_t>> declare_families(std::span<std::string const> declarations,
                                                         std::span<ConsensusInput> inputs) {
    std::set<std::string> names;
    std::string name;
    for (auto const& declaration : declarations) {
        auto const equals = declaration.find('=');
        auto const glob = declaration.substr(equals + 1);
        name = equals == std::string::npos ? name : declaration.substr(0, equals);
        if (name.empty() || glob.empty()) {
            throw InputError(mention("family") +
                             fmt::format(" takes NAME=GLOB, such as 'logmap=LogMap*', not {}",
                                         excerpt(declaration)));
        }
        names.insert(name);
        bool has_member = false;
        for (auto& input : inputs) {
            if (!fits_glob(input, glob)) {
                continue;
            }
            if (!input.family.empty() && input.family != name) {
                throw InputError(mention("family") + fmt::format(" puts {} in both {} and {}",
                                                                 input.label, excerpt(input.family),
                                                                 excerpt(name)));
            }
            input.family = name;
            has_member = true;
        }
        if (!has_member) {
            throw InputError(mention("family") +
                             fmt::format(": {} fits no input. They have names such as {}",
                                         excerpt(glob), excerpt(inputs.front().label)));
        }
    }
    std::vector<std::optional<std::size_t>> numbers(inputs.size());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        if (!inputs[k].family.empty()) {
            numbers[k] = std::distance(names.begin(), names.find(inputs[k].family));
        }
    }
    return numbers;
}

void name_found_families(ConsensusReport& report) {
    auto& inputs = report.inputs;
    std::map<std::size_t, std::vector<std::size_t>> found;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        if (inputs[k].family.empty() && report.result.inputs[k].pairs > 0) {
            found[report.result.families[k]].push_back(k);
        }
    }
    std::set<std::pair<std::string_view, std::string_view>> copies;
    for (auto& [first, members] : found) {
        std::ranges::sort(members, {}, [&](std::size_t k) -> auto& { return inputs[k].label; });
        for (auto member = members.begin(); member != members.end() && members.size() > 1;
             ++member) {
            inputs[*member].family = inputs[members.front()].label;
            auto const original = std::find_if(members.begin(), member, [&](std::size_t k) {
                return report.result.agreement(*member, k) == 1;
            });
            if (original != member) {
                copies.emplace(inputs[*member].label, inputs[*original].label);
            }
        }
    }
    if (!copies.empty()) {
        auto const& [copy, original] = *copies.begin();
        report.warnings.push_back(
            fmt::format("{} has the same pairs as {}, so they have one vote (such copies: {}). If "
                        "they are independent, say so with ",
                        copy, original, copies.size()) +
            mention("family", fmt::format("apart={}", copy)));
    }
}

}  // namespace epitome::detail
