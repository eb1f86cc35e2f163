#include "median/search/local_search.hpp"

#include "correspondence/inverse.hpp"
#include "median/search/objective.hpp"

namespace epitome::detail {

void exchange_image(Correspondence& images, Correspondence& owners, Element source,
                    Element target) {
    Element const old_image = images[source];
    Element const owner = target == unmatched ? unmatched : owners[target];
    if (owner != unmatched) {
        images[owner] = old_image;
    }
    if (old_image != unmatched) {
        owners[old_image] = owner;
    }
    images[source] = target;
    if (target != unmatched) {
        owners[target] = source;
    }
}

void move_at_random(Correspondence& member, Objective const& objective, Random& random) {
    constexpr double share_from_inputs = 0.75;
    auto const& inputs = objective.inputs();
    Correspondence owners = inverse(member, inputs.targets());
    for (auto moves = 2 + random.below(4 + member.size() / 8); moves > 0; --moves) {
        auto const source = static_cast<Element>(random.below(member.size()));
        Element const target = random.uniform() < share_from_inputs
                                   ? inputs[objective.order()[random.below(inputs.size())]][source]
                                   : static_cast<Element>(random.below(inputs.targets()));
        exchange_image(member, owners, source, target);
    }
}

}  // namespace epitome::detail
