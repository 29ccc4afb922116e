"""The stand-ins' checks are worth something only if they can fail."""

import pytest
from jsonschema import ValidationError

from tests.forges.specs import OpenApi, check_gitlab_fields, check_mutation

REJECTED = (AssertionError, KeyError, ValidationError)


@pytest.mark.parametrize("wrong", [{"title": 1}, {"description": "Text"}, {"base": None}])
def test_a_pull_request_that_breaks_githubs_spec(wrong):
    spec, body = OpenApi("api.github.com"), {"head": "a", "base": "b", "title": "Text"}
    spec.check_request("POST", "/repos/{owner}/{repo}/pulls", {}, body)
    with pytest.raises(REJECTED):
        spec.check_request("POST", "/repos/{owner}/{repo}/pulls", {}, body | wrong)


@pytest.mark.parametrize("wrong", [{"mergeMethod": "squash"}, {"sha": "abc"}])
def test_a_mutation_that_breaks_githubs_schema(wrong):
    query = "mutation($input: MergePullRequestInput!) { mergePullRequest(input: $input) { clientMutationId } }"
    check_mutation({"query": query, "variables": {"input": {"pullRequestId": "PR_1"}}})
    with pytest.raises(REJECTED):
        check_mutation({"query": query, "variables": {"input": {"pullRequestId": "PR_1"} | wrong}})


@pytest.mark.parametrize("wrong", [{"state": "open"}, {"head": "a"}, {"source_branch": 1}])
def test_a_query_that_gitlabs_client_would_not_send(wrong):
    with pytest.raises(REJECTED):
        check_gitlab_fields(wrong, "AllMergeRequestsOptions")
