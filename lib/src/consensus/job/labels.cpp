#include "consensus/job/labels.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"

namespace epitome::detail {

std::array<std::vector<std::string>, 2> labels_of_elements(ListedInputs const& inputs,
                                                           std::span<PairList const> of_inputs,
                                                           ElementLabels const& given,
                                                           std::vector<Message>& warnings) {
    std::array<std::vector<std::string>, 2> labels;
    auto const label_of = [&](std::size_t side, Element element) -> std::string& {
        labels[0].resize(inputs.sources.size());
        labels[1].resize(inputs.targets.size());
        return labels[side][element];
    };
    bool is_any_used = false;
    for (std::size_t const side : {0, 1}) {
        for (std::size_t k = 0; k < of_inputs.size(); ++k) {
            for (std::size_t i = 0; i < std::min(of_inputs[k].size(), inputs.lists[k].size());
                 ++i) {
                auto const both = of_inputs[k][i];
                if (auto const label = side == 0 ? both.source : both.target; !label.empty()) {
                    auto& kept = label_of(side, inputs.lists[k].ends(side)[i]);
                    if (kept.empty() || label < kept) {
                        kept = label;
                    }
                }
            }
        }
        auto const& names = side == 0 ? inputs.sources : inputs.targets;
        for (Element element = 0; !given[side].empty() && std::cmp_less(element, names.size());
             ++element) {
            if (auto const found = given[side].find(names[element]); found != given[side].end()) {
                label_of(side, element) = found->second;
                is_any_used = true;
            }
        }
    }
    if (given[0].size() + given[1].size() > 0 && !is_any_used && inputs.sources.size() > 0) {
        warnings.push_back(mention("labels") +
                           fmt::format(" names no element of the inputs, which are spelt like {}",
                                       excerpt(inputs.sources[0])));
    }
    return labels;
}

}  // namespace epitome::detail
