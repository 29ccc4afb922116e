import pytest

from kb.sources.inventory import find_resources
from tests.inventory.scanning import found_in, links

TERRAFORM = {
    "infra/main.tf": """
        locals { bucket = aws_s3_bucket.files[0].id }
        resource "aws_s3_bucket" "files" {}
        resource "aws_s3_bucket_versioning" "files" { bucket = local.bucket }
        resource "aws_iam_role" "worker" {}
        resource "aws_iam_role_policy_attachment" "send" {
          role       = aws_iam_role.worker.name
          policy_arn = aws_iam_policy.send.arn
        }
        resource "aws_iam_policy" "send" { policy = jsonencode({ Resource = module.jobs.arn }) }
        resource "random_id" "suffix" {}
        # resource "aws_vpc" "gone" {}
        module "jobs" {
          source = "./jobs"
          label  = "from-${local.bucket}"
        }
    """,
    "infra/jobs/main.tf": """
        resource "aws_sqs_queue" "this" { name = var.label }
        output "arn" { value = aws_sqs_queue.this.arn }
    """,
}


def test_terraform_references_are_followed_through_wiring_locals_and_modules():
    graph = found_in(find_resources, TERRAFORM)
    role, bucket, queue = "infra/aws_iam_role.worker", "infra/aws_s3_bucket.files", "infra/jobs/aws_sqs_queue.this"
    assert [node.name for node in graph.nodes] == [role, bucket, queue]
    assert links(graph) == [(role, queue), (queue, bucket)]
    assert [each.path for each in graph.edges[1].evidence] == ["infra/jobs/main.tf", "infra/main.tf"]


def test_a_namesake_in_another_module_changes_no_name():
    before = found_in(find_resources, TERRAFORM)
    after = found_in(find_resources, TERRAFORM | {"other/main.tf": 'resource "aws_s3_bucket" "files" {}'})
    assert (after.nodes[:-1], after.edges) == (before.nodes, before.edges)


def test_azure_and_google_resources_are_read():
    content = """
        resource "azurerm_resource_group" "main" {}
        resource "azurerm_key_vault" "keys" { resource_group_name = azurerm_resource_group.main.name }
        resource "google_pubsub_topic" "events" {}
        resource "google_project_iam_member" "viewer" {}
    """
    graph = found_in(find_resources, {"main.tf": content})
    assert [node.technology for node in graph.nodes] == [
        "azurerm_key_vault",
        "azurerm_resource_group",
        "google_pubsub_topic",
    ]
    assert links(graph) == [("azurerm_key_vault.keys", "azurerm_resource_group.main")]


STACKS = {
    "stack.yaml": """
        Resources:
          Jobs:
            Type: AWS::SQS::Queue
            Properties: {QueueName: Worker}
          Worker: {Type: "AWS::Serverless::Function"}
          Trigger:
            Type: AWS::Lambda::EventSourceMapping
            Properties:
              FunctionName: !Ref Worker
              EventSourceArn: !GetAtt Jobs.Arn
    """,
    "stack.json": """{"Resources": {
        "Jobs": {"Type": "AWS::SQS::Queue"},
        "Worker": {"Type": "AWS::Lambda::Function", "Properties": {"Description": {"Fn::Sub": "For ${Jobs.Arn}"}}}}}
    """,
    "stack.ts": """
        import { Queue } from "aws-cdk-lib/aws-sqs";
        import * as lambda from "aws-cdk-lib/aws-lambda";
        import * as sources from "aws-cdk-lib/aws-lambda-event-sources";
        const jobs = new Queue(this, "Jobs");
        const worker = new lambda.Function(this, "Worker", {});
        jobs.grantSendMessages(worker);
        new Helper(this, "Own");
    """,
    "stack.py": """
        from aws_cdk import aws_sqs as sqs, aws_lambda
        jobs = sqs.Queue(self, "Jobs")
        aws_lambda.Function(self, "Worker", environment={"QUEUE": jobs.queue_url})
    """,
    "stack.java": """
        import software.amazon.awscdk.services.sqs.Queue;
        import software.amazon.awscdk.services.lambda.Function;
        class Shop { Shop() {
            Queue jobs = new Queue(this, "Jobs");
            Function.Builder.create(this, "Worker").deadLetterQueue(jobs).build();
        } }
    """,
    "stack.cs": """
        using Amazon.CDK.AWS.SQS;
        var jobs = new Queue(this, "Jobs");
        new Function(this, "Worker", new FunctionProps { DeadLetterQueue = jobs });
    """,
    "stack.go": """
        package main
        import (
            "github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
            "github.com/aws/aws-cdk-go/awscdk/v2/awssqs"
        )
        func build() {
            jobs := awssqs.NewQueue(stack, jsii.String("Jobs"), nil)
            awslambda.NewFunction(stack, jsii.String("Worker"), &awslambda.FunctionProps{DeadLetterQueue: jobs})
        }
    """,
}


@pytest.mark.parametrize("path", STACKS)
def test_cloudformation_and_the_cdk_give_the_same_graph(path):
    graph = found_in(find_resources, {path: STACKS[path]})
    assert [node.name for node in graph.nodes] == ["stack/Jobs", "stack/Worker"]
    assert graph.nodes[0].technology in ("AWS::SQS::Queue", "aws_sqs.Queue", "Queue")
    assert "event" not in graph.nodes[1].technology
    assert links(graph) == [("stack/Worker", "stack/Jobs")]
