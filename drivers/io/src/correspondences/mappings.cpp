#include "correspondences/mappings.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "correspondences/curies.hpp"
#include "correspondences/formats.hpp"

namespace epitome::io {

WrittenMappings mappings_of(WrittenMedian const& median) {
    auto const for_each = [&median](WrittenMappings::Visit const& visit) {
        auto const& problem = median.problem;
        auto const& images = median.result.correspondence;
        for (Element source = 0; source < std::ssize(images); ++source) {
            if (images[source] != unmatched) {
                visit({problem.sources[source], problem.targets[images[source]],
                       static_cast<double>(median.result.votes[source]) /
                           static_cast<double>(problem.inputs.total_weight())});
            }
        }
    };
    return {"median", median.vocabulary, for_each};
}

std::vector<Message> warnings_of_prefixes(WrittenMappings const& mappings) {
    std::vector<Message> warnings;
    mappings.for_each([&](WrittenMapping const& pair) {
        auto const& name = is_unexpanded_curie(pair.source) ? pair.source : pair.target;
        if (warnings.empty() && is_unexpanded_curie(name)) {
            warnings.emplace_back(
                fmt::format("names such as {} came without the IRI of their prefix, so in the "
                            "output the prefix stands for itself. Replace it by its IRI before you "
                            "publish the file",
                            excerpt(name)));
        }
    });
    return warnings;
}

}  // namespace epitome::io
