#include <cmath>

#include <fmt/format.h>

#include "core/huge_pages.hpp"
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

void PairList::reserve(std::size_t pairs, std::size_t bytes) {
    reserve_large(entries_, pairs);
    reserve_large(text_, bytes);
}

}  // namespace epitome
