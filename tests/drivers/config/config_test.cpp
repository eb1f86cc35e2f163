#include <string>
#include <vector>

#include "config/yaml.hpp"
#include "support/catch.hpp"

namespace epitome::config {
namespace {

Node parse(std::string const& text) {
    return parse_yaml(text, "c.yaml");
}

std::string overridden(std::string const& text, std::string const& assignment) {
    auto root = parse(text);
    apply_override(root, assignment);
    return to_yaml(root);
}

TEST_CASE("numbers are decimal however they are spelt") {
    CHECK(parse("1e6").count() == 1'000'000);
    CHECK(parse("010").count() == 10);
    CHECK(parse("1_000").count() == 1'000);
    CHECK(parse("'7'").count() == 7);
    CHECK(parse("18446744073709551615").count() == UINT64_MAX);
    CHECK(parse(".5").number() == 0.5);
    for (auto const* const text : {"1.5", "-1", "1e20", "ten", "nan", "0x10", "[1]", "~"}) {
        CHECK_THROWS_AS(parse(text).count(), InputError);
    }
    CHECK_THROWS_WITH(parse("n: 5,10").at("n").number(), ContainsSubstring("[5, 10]"));
}

TEST_CASE("own keys win over merged ones, and earlier merged maps over later") {
    auto const root = parse("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}\n");
    CHECK(to_yaml(root.at("c")) == "x: 3\ny: 1\nz: 2\n");
    CHECK(root.at("a").is_aliased);
    CHECK_FALSE(root.at("c").is_aliased);
}

TEST_CASE("malformed YAML is refused at its line") {
    CHECK_THROWS_WITH(parse("a: 1\n---\nb: 2\n"), ContainsSubstring("c.yaml:3: a second YAML"));
    CHECK_THROWS_WITH(parse("a:\n\tb: 1\n\tc: 2"), ContainsSubstring("not tabs"));
    CHECK_THROWS_WITH(parse("a: 1\nb: *nowhere\n"), ContainsSubstring("c.yaml:2"));
    CHECK_THROWS_WITH(parse("a-b: 1\nA_b: 2\n"), ContainsSubstring("repeated"));
    CHECK_THROWS_WITH(parse("{<<: 1}"), ContainsSubstring("merges a map"));
    CHECK_THROWS_WITH(parse("[1]: 2"), ContainsSubstring("a key must be a name"));
    CHECK_THROWS_AS(parse(std::string(10'000, '[')), InputError);
    CHECK_THROWS_AS(parse(","), InputError);
    CHECK_THROWS_WITH(parse("a:\u00A01\nb: 2"), ContainsSubstring("no-break"));
    CHECK(parse("# old line ends\ra: 1\rb: 2\r").at("b").location.line == 3);
    CHECK(parse("---\na: 1\n---\n").at("a").count() == 1);
}

TEST_CASE("any text survives being written and read again") {
    for (auto const* const text :
         {"", "null", "~", "a: b", "[x]", "a,b", " x ", "#", "é\n", "*a"}) {
        auto root = parse("a: x\nb: [x]");
        root.find("a")->scalar = text;
        root.find("b")->children.front().scalar = text;
        auto const again = parse(to_yaml(root));
        CHECK(again.at("a").text() == text);
        CHECK(again.at("b").items().front().text() == text);
    }
}

TEST_CASE("ranges include both ends and give the decimals that a user would type") {
    using Values = std::vector<double>;
    CHECK(expand_range(parse("{from: 2, to: 5}")) == Values{2, 3, 4, 5});
    CHECK(expand_range(parse("{from: 0.1, to: 0.3, step: 0.1}")) == Values{0.1, 0.2, 0.3});
    CHECK(expand_range(parse("{from: 0.3, to: 0, step: -0.1}")) == Values{0.3, 0.2, 0.1, 0});
    CHECK(expand_range(parse("{from: 9, to: 2, step: -3}")) == Values{9, 6, 3});
    CHECK(expand_range(parse("{from: 1, to: 1e3, factor: 10}")) == Values{1, 10, 100, 1000});
    for (auto const* const text : {"{from: 5, to: 2}", "{from: 1, to: 2, step: 0}", "{from: 1}",
                                   "{from: 0, to: 9, factor: 2}", "{from: 1, to: 2, by: 1}"}) {
        CHECK_THROWS_AS(expand_range(parse(text)), InputError);
    }
}

TEST_CASE("an override replaces or adds a value, in maps and in lists") {
    CHECK(overridden("a: {b: 1}", "a.b=[2, 3]") == "a:\n  b: [2, 3]\n");
    CHECK(overridden("a: 1", "c.d=x=y") == "a: 1\nc:\n  d: x=y\n");
    std::string const methods = "m: [{name: p}, {name: q}]";
    for (auto const* const assignment : {"m.1.k=5", "m[1].k=5", "m.q.k=5"}) {
        CHECK(overridden(methods, assignment) == "m:\n  - name: p\n  - name: q\n    k: 5\n");
    }
    for (auto const* const assignment : {"m.2.k=5", "m.r.k=5", "m.0.name.k=5", "m", "=1"}) {
        CHECK_THROWS_WITH(overridden(methods, assignment), ContainsSubstring("--set"));
    }
}

}  // namespace
}  // namespace epitome::config
