#include <cmath>

#include <fmt/format.h>

#include "epitome/jobs/named_problem.hpp"

namespace epitome {

void PairList::add(NamedPair const& pair) {
    if (std::isnan(pair.confidence)) {
        throw InputError(fmt::format("the confidence of the pair ('{}', '{}') is not a number",
                                     pair.source, pair.target));
    }
    text_ += pair.source;
    text_ += pair.target;
    entries_.push_back({text_.size() - pair.target.size(), text_.size(), pair.confidence});
}

NamedPair PairList::operator[](std::size_t i) const {
    std::string_view const text = text_;
    auto const start = i == 0 ? 0 : entries_[i - 1].target_end;
    auto const [source_end, target_end, confidence] = entries_[i];
    return {text.substr(start, source_end - start),
            text.substr(source_end, target_end - source_end), confidence};
}

}  // namespace epitome
