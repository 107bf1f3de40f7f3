# Escrow's DynamoDB table, and IAM policies for game servers and operators.

terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 5.0"
    }
  }
}

variable "table_name" {
  description = "The name that servers pass to DynamoDbStorage"
  type        = string
}

variable "feed" {
  description = "Whether the table has the stream that DynamoDbFeed reads"
  type        = bool
  default     = false
}

# No time to live: an expired journal record would let a receipt be redeemed again.
resource "aws_dynamodb_table" "escrow" {
  name                        = var.table_name
  billing_mode                = "PAY_PER_REQUEST"
  hash_key                    = "pk"
  range_key                   = "sk"
  deletion_protection_enabled = true
  stream_enabled              = var.feed
  stream_view_type            = var.feed ? "NEW_AND_OLD_IMAGES" : null

  attribute {
    name = "pk"
    type = "S"
  }

  attribute {
    name = "sk"
    type = "S"
  }

  point_in_time_recovery {
    enabled = true
  }

  lifecycle {
    prevent_destroy = true
  }
}

resource "aws_iam_policy" "escrow" {
  for_each = toset(["game-server", "list-keys", "query-indexes", "operator"])

  # IAM names are global and table names are not, so a suffix keeps Regions apart.
  name_prefix = "${substr(var.table_name, 0, 80)}-${each.key}-"
  policy      = templatefile("${path.module}/iam/${each.key}.json", { table_arn = aws_dynamodb_table.escrow.arn })
}

output "table_arn" {
  value = aws_dynamodb_table.escrow.arn
}

output "stream_arn" {
  value = var.feed ? aws_dynamodb_table.escrow.stream_arn : null
}

output "policy_arns" {
  description = "By name: game-server, list-keys, query-indexes and operator"
  value       = { for name, policy in aws_iam_policy.escrow : name => policy.arn }
}
