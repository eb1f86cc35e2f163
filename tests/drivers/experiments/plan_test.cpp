#include "experiments/plan.hpp"

#include <cmath>
#include <set>
#include <string>

#include "config/yaml.hpp"
#include "epitome/core/random.hpp"
#include "storage/moments.hpp"
#include "support/catch.hpp"

namespace epitome::experiments {
namespace {

config::Node parse(std::string const& text) {
    return config::parse_yaml(text, "folder/c.yaml");
}

std::vector<std::string> texts_of(Type type, std::string const& yaml) {
    auto const axis = read_axis({"key", Scope::method, type}, parse(yaml));
    std::vector<std::string> texts;
    for (auto const& value : *axis) {
        texts.push_back(value.text);
    }
    return texts;
}

TEST_CASE("a list is an axis unless the key's value is itself a list") {
    using Texts = std::vector<std::string>;
    CHECK(texts_of(Type::integer, "[1e3, {from: 2, to: 3}]") == Texts{"1000", "2", "3"});
    CHECK(texts_of(Type::flag, "[Yes, false]") == Texts{"true", "false"});
    CHECK(texts_of(Type::numbers, "[80, 20.0]") == Texts{"80,20"});
    CHECK(texts_of(Type::numbers, "80, 20") == Texts{"80,20"});
    CHECK(texts_of(Type::numbers, "[[1, 1], [80, 20]]") == Texts{"1,1", "80,20"});
    CHECK(texts_of(Type::names, "[a, b]") == Texts{"a,b"});
    CHECK(texts_of(Type::paths, "[./a, [b, c]]") == Texts{"a", "b,c"});
    CHECK_THROWS_AS(texts_of(Type::integer, "2.5"), InputError);
    CHECK_THROWS_AS(texts_of(Type::integer, "[[1, 2]]"), InputError);
}

TEST_CASE("a sweep finds each of its settings at its own index") {
    Plan const plan(parse(R"(
        workload: synthetic
        instances: [{cost: [1, 2, 3], files: [a, b]}, {cost: [3, 1]}]
        methods: [{name: [spin, sleep], scale: [1, 2], failures: [0, 1]}, {name: spin, scale: 5}])"));
    CHECK(plan.instances().size() == 8);
    CHECK(plan.methods().size() == 9);
    for (auto const* const sweep : {&plan.instances(), &plan.methods()}) {
        for (std::size_t index = 0; index < sweep->size(); ++index) {
            CHECK(sweep->indices().at(sweep->identity(sweep->at(index))) == index);
        }
    }
    CHECK(plan.describe(4, 3) == "spin scale=2 failures=1 on files=b cost=2");
    CHECK(plan.instances().at(4).paths("files").front() == "folder/b");
}

TEST_CASE("an instance's seed does not depend on the folder of its data") {
    auto const seed_with = [](std::string const& files) {
        Plan const plan(
            parse("{workload: synthetic, methods: spin, instances: {files: " + files + "}}"));
        return plan.instance_seed({0, 0, 0});
    };
    CHECK(seed_with("/data/a") == seed_with("a"));
    CHECK(seed_with("../a/") == seed_with("a"));
    CHECK(seed_with("a/b") != seed_with("a"));
}

TEST_CASE("an instance's seed derives from its own parameters as documented") {
    Plan const plan(
        parse("{workload: synthetic, seed: 5, repeats: 9, methods: spin,"
              " instances: {files: a, cost: [0, 0.50]}}"));
    CHECK(plan.instance_seed({0, 8, 0}) == derive_key(derive_key(5, "files=a"), 8));
    CHECK(plan.instance_seed({1, 3, 0}) == derive_key(derive_key(5, "cost=0.5 files=a"), 3));
}

TEST_CASE("shards partition the tasks, and keep the methods of an instance together") {
    auto const config = parse(
        "{workload: synthetic, repeats: 5, methods: [spin, sleep],"
        " instances: {cost: {from: 1, to: 6}}}");
    for (std::uint64_t const count : {1, 2, 5, 7, 100}) {
        std::multiset<Task> all;
        for (std::uint64_t index = 0; index < count; ++index) {
            Plan const plan(config, {index, count});
            auto const before = all.size();
            for (Task task = 0; task < plan.task_count(); task += 2) {
                REQUIRE(plan.in_shard(task) == plan.in_shard(task + 1));
                if (plan.in_shard(task)) {
                    all.insert({task, task + 1});
                }
            }
            CHECK(plan.tasks_in_shard() == all.size() - before);
        }
        CHECK(all.size() == 60);
        CHECK(std::set(all.begin(), all.end()).size() == 60);
    }
}

TEST_CASE("moments skip undefined values and stay exact far from zero") {
    Moments moments;
    CHECK(std::isnan(moments.mean()));
    moments.add(1e9 + 1);
    CHECK(std::isnan(moments.margin()));
    moments.add(NAN);
    moments.add(1e9 + 3);
    CHECK(moments.count() == 2);
    CHECK(moments.mean() == 1e9 + 2);
    // With one degree of freedom Student's t is Cauchy's distribution.
    CHECK(moments.margin() == Approx(std::tan(0.475 * M_PI)));
    moments.add(INFINITY);
    moments.add(1);
    CHECK(std::isinf(moments.mean()));
}

}  // namespace
}  // namespace epitome::experiments
