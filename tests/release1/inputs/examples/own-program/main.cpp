// The whole epitome program, with one more median method: `name: first-come` in a config.
#include <vector>

#include <epitome/experiments.hpp>

using namespace epitome;

// Takes each input's pairs in turn, as far as both of their ends are still free.
Correspondence first_come(CorrespondenceSet const& inputs, MedianOptions const& /*options*/) {
    Correspondence images(inputs.sources(), unmatched);
    std::vector<bool> is_taken(inputs.targets());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        for (std::size_t source = 0; source < images.size(); ++source) {
            Element const target = inputs[k][source];
            if (images[source] == unmatched && target != unmatched && !is_taken[target]) {
                images[source] = target;
                is_taken[target] = true;
            }
        }
    }
    return images;
}

int main(int argc, char** argv) {
    add_median_method("first-come", first_come);
    return run_program(argc, argv);
}
