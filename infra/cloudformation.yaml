AWSTemplateFormatVersion: "2010-09-09"
Description: Escrow's DynamoDB table, and IAM policies for game servers and operators.

Parameters:
  TableName:
    Type: String
    Description: The name that servers pass to DynamoDbStorage
    AllowedPattern: "[A-Za-z0-9_.-]{3,255}"
  Feed:
    Type: String
    Description: Whether the table has the stream that DynamoDbFeed reads
    AllowedValues: ["true", "false"]
    Default: "false"

Conditions:
  HasFeed: !Equals [!Ref Feed, "true"]

Resources:
  # No time to live: an expired journal record would let a receipt be redeemed again.
  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      TableName: !Ref TableName
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - AttributeName: pk
          AttributeType: S
        - AttributeName: sk
          AttributeType: S
      KeySchema:
        - AttributeName: pk
          KeyType: HASH
        - AttributeName: sk
          KeyType: RANGE
      DeletionProtectionEnabled: true
      PointInTimeRecoverySpecification:
        PointInTimeRecoveryEnabled: true
      StreamSpecification: !If
        - HasFeed
        - StreamViewType: NEW_AND_OLD_IMAGES
        - !Ref AWS::NoValue

  GameServerPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: What an Escrow game server needs
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: PlayAndTrade
            Effect: Allow
            Action:
              - dynamodb:DeleteItem
              - dynamodb:DescribeTable
              - dynamodb:GetItem
              - dynamodb:PutItem
              - dynamodb:Query
              - dynamodb:UpdateItem
            Resource: !GetAtt Table.Arn

  ListKeysPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: What a game server also needs if it calls ProfileStore.keys()
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: ListKeys
            Effect: Allow
            Action:
              - dynamodb:Scan
            Resource: !GetAtt Table.Arn

  QueryIndexesPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: What a game also needs if it queries its own indexes
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: QueryIndexes
            Effect: Allow
            Action:
              - dynamodb:Query
            Resource: !Sub "${Table.Arn}/index/*"

  OperatorPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: What Escrow's admin operations and table creation need
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: Operate
            Effect: Allow
            Action:
              - dynamodb:CreateTable
              - dynamodb:DeleteItem
              - dynamodb:DescribeTable
              - dynamodb:GetItem
              - dynamodb:PutItem
              - dynamodb:Query
              - dynamodb:Scan
              - dynamodb:UpdateItem
            Resource: !GetAtt Table.Arn

Outputs:
  TableArn:
    Value: !GetAtt Table.Arn
  StreamArn:
    Condition: HasFeed
    Value: !GetAtt Table.StreamArn
  GameServerPolicyArn:
    Value: !Ref GameServerPolicy
  ListKeysPolicyArn:
    Value: !Ref ListKeysPolicy
  QueryIndexesPolicyArn:
    Value: !Ref QueryIndexesPolicy
  OperatorPolicyArn:
    Value: !Ref OperatorPolicy
